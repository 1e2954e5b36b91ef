#include "frontends/hooks/agent.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"

namespace stet::hooks {

std::vector<Agent> all_agents() { return {claude(), codex(), gemini(), cursor()}; }

Result<Agent> agent_named(std::string_view name) {
  for (Agent& agent : all_agents()) {
    if (equals_ignoring_case(agent.name, name)) return std::move(agent);
  }
  return fail(ErrorKind::Usage, fmt::format("there is no hook for \"{}\"", shortened(name, 40)),
              "Name claude, codex, gemini or cursor. For any other agent, `stet check` can guard its commits.");
}

Result<watch::Event> event_of(const Agent& agent, const json::value& payload) {
  using Kind = watch::Event::Kind;
  const auto name = string_field(payload, "hook_event_name");
  if (!name) return fail(ErrorKind::Usage, "its input has no `hook_event_name`");
  const auto known = std::ranges::find(agent.events, *name, &std::pair<std::string, Kind>::first);
  watch::Event event{.kind = known != agent.events.end() ? known->second : Kind::Other,
                     .agent = agent.name,
                     .session = string_field(payload, "session_id").value_or(""),
                     .folder = string_field(payload, "cwd").value_or(""),
                     .prompt = string_field(payload, "prompt").value_or("")};
  const json::value& input = field(payload, "tool_input");
  const auto tool = string_field(payload, "tool_name");
  if ((event.kind == Kind::BeforeCall || event.kind == Kind::AfterCall) && !tool)
    return fail(ErrorKind::Usage, "its input has no `tool_name`");
  event.call.id = string_field(payload, "tool_use_id").value_or(hash_hex(tool.value_or("") + write_json(input)));
  event.call.command = string_field(input, "command").value_or("");
  agent.read(payload, event);
  event.folder = real_path(event.folder.empty() ? "." : event.folder);
  return event;
}

fs::path user_folder(const std::string& variable, std::string_view name) {
  const auto named = environment_variable(variable);
  return named ? fs::path(*named) : fs::path(environment_variable("HOME").value_or("/")) / name;
}

void read_edit(const json::value& input, watch::ToolCall& call) {
  watch::FileEdit edit{.whole_text = string_field(input, "content")};
  for (const char* key : {"path", "notebook_path", "file_path"})
    edit.path = string_field(input, key).value_or(edit.path);
  if (edit.path.empty()) return;
  const auto add = [&](const json::value& pair) {
    const auto old_text = string_field(pair, "old_string");
    const auto new_text = string_field(pair, "new_string");
    const bool everywhere = bool_field(pair, "replace_all") == true || bool_field(pair, "allow_multiple") == true;
    if (old_text && new_text) edit.replacements.push_back({*old_text, *new_text, everywhere});
  };
  add(input);
  for (const json::value& pair : array_field(input, "edits")) add(pair);
  call.reach = watch::ToolCall::Reach::NamedFiles;
  call.edit = std::move(edit);
}

}  // namespace stet::hooks
