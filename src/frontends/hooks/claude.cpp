#include <algorithm>

#include "core/base/word_list.h"
#include "frontends/hooks/agent.h"

namespace stet::hooks {
namespace {

void read_claude(const json::value& payload, watch::Event& event) {
  const std::string tool = string_field(payload, "tool_name").value_or("");
  const json::value& input = field(payload, "tool_input");
  // A subagent's own calls have hooks of their own.
  if (is_among(tool,
               "Read Glob Grep WebFetch WebSearch Agent Task TodoWrite ToolSearch AskUserQuestion ExitPlanMode")) {
    event.call.reach = watch::ToolCall::Reach::Nothing;
  }
  if (is_among(tool, "Edit MultiEdit Write NotebookEdit")) read_edit(input, event.call);
  if (tool == "NotebookEdit" && event.call.edit) {
    event.call.edit->cell = {
        string_field(input, "edit_mode").value_or("replace"), string_field(input, "cell_id").value_or(""),
        string_field(input, "cell_type").value_or("code"), string_field(input, "new_source").value_or("")};
  }
  constexpr std::int64_t kYearMs = 365LL * 24 * 3600 * 1000;
  if (const auto ran = integer_field(payload, "duration_ms"))
    event.call.ran_ms = std::clamp<std::int64_t>(*ran, 0, kYearMs);
  for (const json::value& call : array_field(payload, "tool_calls"))
    event.over.push_back(string_field(call, "tool_use_id").value_or(""));
}

}  // namespace

json::object claude_answer(const watch::Answer& answer, const json::value& payload) {
  const std::string event = string_field(payload, "hook_event_name").value_or("");
  json::object reply;
  if (!answer.for_user.empty()) reply["systemMessage"] = answer.for_user;
  if (!answer.denial.empty()) {
    reply["hookSpecificOutput"] = {
        {"hookEventName", event}, {"permissionDecision", "deny"}, {"permissionDecisionReason", answer.denial}};
  } else if (!answer.for_agent.empty() && event.starts_with("PostToolUse")) {
    reply["hookSpecificOutput"] = {{"hookEventName", event}, {"additionalContext", answer.for_agent}};
  } else if (!answer.for_agent.empty() && event == "Stop" && bool_field(payload, "stop_hook_active") != true) {
    reply.insert({{"decision", "block"}, {"reason", answer.for_agent}});
  }
  return reply;
}

Agent claude() {
  using enum watch::Event::Kind;
  return {.name = "claude",
          .title = "Claude Code",
          .project_file = ".claude/settings.json",
          .user_file = user_folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json",
          .events = {{"UserPromptSubmit", TurnStart},
                     {"PreToolUse", BeforeCall},
                     {"PermissionRequest", Asking},
                     {"PostToolUse", AfterCall},
                     {"PostToolUseFailure", AfterCall},
                     {"PostToolBatch", CallsOver},
                     {"Stop", TurnEnd},
                     {"SessionEnd", SessionEnd}},
          .read = read_claude,
          .write = claude_answer};
}

}  // namespace stet::hooks
