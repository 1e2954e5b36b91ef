#include "frontends/hooks/hooks.h"

#include <fmt/format.h>

#include <exception>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "frontends/hooks/installation.h"
#include "frontends/shared/project.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"
#include "infra/system/terminal.h"

namespace stet::hooks {
namespace {

using frontend::Exit;

/// No config is read: it could only slow a hook down, or stop it.
Result<> answer_into(watch::Answer& all, const watch::Event& event) {
  const auto new_store = [&] {
    return std::make_unique<store::Store>(state_folder(), "", [&all](const std::string& text) {
      if (!all.for_user.contains(text)) all.for_user += fmt::format("Stet: {}.\n", text);
    });
  };
  for (const fs::path& root : watch::workspaces_of(event, *new_store())) {
    const frontend::Project project({}, STET_TRY(workspace::Workspace::open(root)), new_store());
    const watch::Answer answer = watch::answer(project.services(), event, hook_settings(project.services().workspace));
    if (all.denial.empty()) all.denial = answer.denial;
    all.for_agent += answer.for_agent;
    all.for_user += answer.for_user;
  }
  return {};
}

Result<json::value> read_payload() {
  constexpr std::size_t kMostBytes = 4 * limits::kFileBytes;  // It may quote a file twice over.
  const auto payload = parse_json(STET_TRY(read_text("-", kMostBytes)));
  return payload ? payload : fail(ErrorKind::Usage, "its input cannot be read: " + payload.error().message);
}

/// To the agents, an exit code of 2 means that the call is blocked, so every failure is an answer.
Result<Exit> run_hook(const frontend::Arguments& arguments, frontend::Console& console) {
  Agent agent = STET_TRY(agent_named(arguments.text("AGENT")));
  if (is_terminal(StandardStream::Input)) {
    return fail(ErrorKind::Usage, "this is what an agent calls, with JSON on standard input",
                fmt::format("Did you mean `stet hook install {}`?", agent.name));
  }
  json::value payload;
  watch::Answer answer;
  const auto handle = [&]() -> Result<> {
    payload = STET_TRY(read_payload());
    // Cursor also runs the hooks that it finds in Claude Code's settings.
    if (!field(payload, "cursor_version").is_null()) agent = cursor();
    const watch::Event event = STET_TRY(event_of(agent, payload));
    return event.kind == watch::Event::Kind::Other ? Result<>() : answer_into(answer, event);
  };
  Result<> handled;
  try {
    handled = handle();
  } catch (const std::exception& bug) {
    handled =
        fail(ErrorKind::Io, fmt::format("internal error: {}", bug.what()), "This is a bug in Stet. Please report it.");
  }
  if (!handled) answer.for_user += watch::trouble_with(handled.error());
  answer.for_user = frontend::printable(trim(answer.for_user));
  if (const json::object reply = agent.write(answer, payload); !reply.empty()) console.json(reply);
  return Exit::Done;
}

Result<Exit> run_installer(const frontend::Invocation& invocation, bool installs) {
  const Agent agent = STET_TRY(agent_named(invocation.arguments.text("AGENT")));
  const Scope scope = invocation.arguments.has("--user") ? Scope::User : Scope::Project;
  const Installation done = STET_TRY((installs ? install : uninstall)(invocation.services, agent, scope));
  if (invocation.json) {
    invocation.console.json(to_json(done));
    return Exit::Done;
  }
  const std::string_view outcome =
      installs ? (done.changed ? "is now in" : "is already in") : (done.changed ? "is now out of" : "is not in");
  invocation.console.line(fmt::format("Stet's hook for {} {} {}.", agent.title, outcome, done.file));
  if (installs && done.changed)
    invocation.console.note(
        "From its next session on, the locks hold against it, and `stet undo` takes back its last turn.");
  for (const std::string& notice : done.notices) invocation.console.note(notice);
  return Exit::Done;
}

}  // namespace

std::vector<frontend::Command> commands() {
  const frontend::Option agent{"AGENT", "", "claude, codex, gemini or cursor", false, true};
  const auto installer = [&](std::string name, std::string summary, bool installs) {
    return frontend::Command{
        .name = std::move(name),
        .summary = std::move(summary),
        .options = {agent,
                    {"--user", "", "In your own settings, for every project"},
                    {"--root", "DIR", "The workspace (default: the one around the current folder)"}},
        .run = [installs](const frontend::Invocation& invocation) { return run_installer(invocation, installs); },
        .root_argument = "--root",
        .survives_bad_config = true};
  };
  return {{.name = "hook",
           .summary = "Hold a coding agent to the locks, and keep its turns for undo",
           .options = {agent},
           .examples = "stet hook install claude\nstet hook claude < payload.json    # what the agent then runs",
           .run_alone = run_hook},
          installer("hook install", "Add Stet's hook to an agent's settings", true),
          installer("hook uninstall", "Take Stet's hook out of an agent's settings", false)};
}

}  // namespace stet::hooks
