#include <utility>

#include "core/base/word_list.h"
#include "frontends/hooks/agent.h"

namespace stet::hooks {
namespace {

void read_codex(const json::value& payload, watch::Event& event) {
  const std::string tool = string_field(payload, "tool_name").value_or("");
  if (is_among(tool, "view_image update_plan request_user_input spawn_agent wait_agent"))
    event.call.reach = watch::ToolCall::Reach::Nothing;
  if (tool != "apply_patch" || event.call.command.empty()) return;
  event.call.reach = watch::ToolCall::Reach::NamedFiles;
  event.call.patch = std::exchange(event.call.command, {});
}

}  // namespace

Agent codex() {
  using enum watch::Event::Kind;
  return {.name = "codex",
          .title = "Codex",
          .project_file = ".codex/hooks.json",
          .user_file = user_folder("CODEX_HOME", ".codex") / "hooks.json",
          .events = {{"UserPromptSubmit", TurnStart},
                     {"PreToolUse", BeforeCall},
                     {"PermissionRequest", Asking},
                     {"PostToolUse", AfterCall},
                     {"Stop", TurnEnd},
                     {"SessionEnd", SessionEnd}},
          .read = read_codex,
          .write = claude_answer,
          .caveat = "Codex skips a new or changed hook until it is trusted: type /hooks in Codex, and trust Stet's."};
}

}  // namespace stet::hooks
