#include "core/base/word_list.h"
#include "frontends/hooks/agent.h"

namespace stet::hooks {
namespace {

void read_gemini(const json::value& payload, watch::Event& event) {
  const std::string tool = string_field(payload, "tool_name").value_or("");
  if (is_among(tool,
               "read_file read_many_files list_directory glob grep_search web_fetch google_web_search write_todos "
               "ask_user")) {
    event.call.reach = watch::ToolCall::Reach::Nothing;
  }
  if (tool == "replace" || tool == "write_file") read_edit(field(payload, "tool_input"), event.call);
  if (event.kind == watch::Event::Kind::Asking && string_field(payload, "notification_type") != "ToolPermission")
    event.kind = watch::Event::Kind::Other;
  if (const auto folder = string_field(field(payload, "tool_input"), "dir_path"); folder && tool == "run_shell_command")
    event.folder /= *folder;
}

json::object gemini_answer(const watch::Answer& answer, const json::value& payload) {
  json::object reply;
  if (!answer.for_user.empty()) reply["systemMessage"] = answer.for_user;
  if (!answer.denial.empty()) {
    reply.insert({{"decision", "deny"}, {"reason", answer.denial}});
  } else if (!answer.for_agent.empty() && string_field(payload, "hook_event_name") == "AfterTool") {
    reply["hookSpecificOutput"] = {{"hookEventName", "AfterTool"}, {"additionalContext", answer.for_agent}};
  } else if (!answer.for_agent.empty() && bool_field(payload, "stop_hook_active") != true) {
    reply.insert({{"decision", "deny"}, {"reason", answer.for_agent}});
  }
  return reply;
}

}  // namespace

Agent gemini() {
  using enum watch::Event::Kind;
  return {.name = "gemini",
          .title = "Gemini CLI",
          .project_file = ".gemini/settings.json",
          .user_file = user_folder("GEMINI_CLI_HOME", "") / ".gemini/settings.json",
          .events = {{"BeforeAgent", TurnStart},
                     {"BeforeTool", BeforeCall},
                     {"Notification", Asking},
                     {"AfterTool", AfterCall},
                     {"AfterAgent", TurnEnd},
                     {"SessionEnd", SessionEnd}},
          .read = read_gemini,
          .write = gemini_answer,
          .caveat = "Gemini CLI runs a project's hooks only in a folder that you trust."};
}

}  // namespace stet::hooks
