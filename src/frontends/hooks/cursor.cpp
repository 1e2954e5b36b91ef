#include <algorithm>

#include "core/base/word_list.h"
#include "frontends/hooks/agent.h"
#include "infra/system/files.h"

namespace stet::hooks {
namespace {

void read_cursor(const json::value& payload, watch::Event& event) {
  event.session = string_field(payload, "conversation_id").value_or(event.session);
  const std::string tool = string_field(payload, "tool_name").value_or("");
  const json::value& input = field(payload, "tool_input");
  if (is_among(tool, "Read Grep Task")) event.call.reach = watch::ToolCall::Reach::Nothing;
  if (is_among(tool, "Write Edit StrReplace")) read_edit(input, event.call);
  if (event.call.edit && !event.call.edit->whole_text) event.call.edit->whole_text = string_field(input, "contents");
  // It may give no folder, and runs a user's hooks in its own.
  const auto roots = strings_field(payload, "workspace_roots");
  const auto holds_the_file = [&](const std::string& root) {
    return event.call.edit && is_within(event.call.edit->path, root);
  };
  const auto root = std::ranges::find_if(roots, holds_the_file);
  if (event.folder.empty() && !roots.empty()) event.folder = root != roots.end() ? *root : roots.front();
  if (const auto folder = string_field(input, "cwd"); folder && !folder->empty()) event.folder /= *folder;
}

json::object cursor_answer(const watch::Answer& answer, const json::value& payload) {
  json::object reply;
  if (!answer.for_user.empty()) reply["user_message"] = answer.for_user;
  if (!answer.denial.empty()) {
    // Only the user's message is known to reach the model.
    reply = {{"permission", "deny"}, {"user_message", answer.denial}, {"agent_message", answer.denial}};
  } else if (!answer.for_agent.empty() && string_field(payload, "hook_event_name") != "stop") {
    reply["additional_context"] = answer.for_agent + "\nPass this on to the user: " + answer.for_user;
  } else if (!answer.for_agent.empty() && integer_field(payload, "loop_count").value_or(0) == 0) {
    reply["followup_message"] = answer.for_agent;
  }
  return reply;
}

}  // namespace

Agent cursor() {
  using enum watch::Event::Kind;
  return {.name = "cursor",
          .title = "Cursor",
          .project_file = ".cursor/hooks.json",
          .user_file = user_folder("HOME", "") / ".cursor/hooks.json",
          .events = {{"beforeSubmitPrompt", TurnStart},
                     {"preToolUse", BeforeCall},
                     {"postToolUse", AfterCall},
                     {"postToolUseFailure", AfterCall},
                     {"stop", TurnEnd},
                     {"sessionEnd", SessionEnd}},
          .read = read_cursor,
          .write = cursor_answer,
          .has_flat_settings = true,
          .caveat = "Stet has been tested with Cursor's payloads, and never with the program itself."};
}

}  // namespace stet::hooks
