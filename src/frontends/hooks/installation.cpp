#include "frontends/hooks/installation.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "frontends/hooks/hooks.h"
#include "frontends/hooks/settings_text.h"
#include "infra/system/environment.h"
#include "infra/system/file_status.h"
#include "infra/system/files.h"
#include "infra/system/folder_entries.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"

namespace stet::hooks {
namespace {

/// It holds no hook of ours, but can turn them all off.
constexpr std::string_view kLocalSettings = ".claude/settings.local.json";

fs::path settings_path(const workspace::Workspace& workspace, const Agent& agent, Scope scope) {
  return real_path(scope == Scope::User ? agent.user_file : workspace.root() / agent.project_file);
}

/// Empty if a shell would not find it.
fs::path found_program(const std::string& name) {
  const std::string folders = name.contains('/') ? "." : environment_variable("PATH").value_or("");
  for (const std::string_view folder : split(folders, ':')) {
    std::error_code ignored;
    if (const fs::path path = fs::path(folder) / name;
        fs::is_regular_file(path, ignored) && permits(path, FileUse::Execute))
      return real_path(path);
  }
  return {};
}

/// The bare name works for everyone who shares the settings, but must not lead to another release.
std::string own_program() {
  const std::string self = real_path(own_binary());
  if (found_program("stet") == self) return "stet";
  const bool is_plain =
      std::ranges::all_of(self, [](char c) { return is_alnum(c) || std::string_view("/._-+").contains(c); });
  return is_plain ? self : "'" + replace_all(self, "'", "'\\''") + "'";
}

template <class Rewrite>
Result<Installation> rewrite_settings(const Services& services, const Agent& agent, Scope scope, Rewrite rewrite) {
  const fs::path path = settings_path(services.workspace, agent, scope);
  const Snapshot base = STET_TRY(services.workspace.snapshot(services.workspace.name_of_typed(path.native())));
  const Result<std::string> text = rewrite(base.text);
  if (!text) return std::unexpected(about(base.name, text.error()));
  Installation done{agent.name, base.name, *text != base.text};
  if (!done.changed) return done;
  const bool is_link =
      path != (scope == Scope::User ? agent.user_file : services.workspace.root() / agent.project_file);
  if (!text->empty() || is_link) {
    done.notices = STET_TRY(landing::save(services, base, text->empty() ? "{}\n" : *text));
    return done;
  }
  STET_TRY(delete_file(path));
  remove_empty_folder(path.parent_path());
  return done;
}

admin::Check check_hook(const workspace::Workspace& workspace, const Agent& agent, Scope scope,
                        const std::map<std::string, std::string>& commands) {
  using enum admin::Check::State;
  const std::string file = workspace.name_of_typed(settings_path(workspace, agent, scope).native());
  const std::string again =
      fmt::format("Run `stet hook install {}{}` again.", agent.name, scope == Scope::User ? " --user" : "");
  for (const auto& [event, kind] : agent.events) {
    if (!commands.contains(event))
      return {"hook", Warning, fmt::format("{} does not call Stet on {}", file, event), again};
    std::string program = commands.at(event).substr(0, commands.at(event).rfind(" hook "));
    if (program.starts_with('\'')) program = replace_all(program.substr(1, program.size() - 2), "'\\''", "'");
    if (found_program(program).empty())
      return {"hook", Warning, fmt::format("{} calls {}, which is not found", file, program), again};
  }
  std::vector<fs::path> switches{settings_path(workspace, agent, Scope::Project),
                                 settings_path(workspace, agent, Scope::User)};
  if (agent.name == claude().name) switches.push_back(workspace.path_of(kLocalSettings));
  for (const fs::path& path : switches) {
    if (turns_hooks_off(read_text(path).value_or(""))) {
      return {"hook", Warning,
              fmt::format("{} turns {}'s hooks off", workspace.name_of_typed(path.native()), agent.title),
              "Remove `disableAllHooks` or `hooksConfig` from it."};
    }
  }
  return {"hook", Ok, fmt::format("{} calls Stet, by {}", agent.title, file), agent.caveat};
}

}  // namespace

Result<Installation> install(const Services& services, const Agent& agent, Scope scope) {
  const std::string program = own_program();
  Installation done = STET_TRY(rewrite_settings(services, agent, scope, [&](std::string_view text) {
    return with_hook(text, agent, program + " hook " + agent.name);
  }));
  if (program != "stet" && scope == Scope::Project) {
    done.notices.push_back(
        fmt::format("The hook calls {} by its full path, since `stet` on PATH is not that file. Others who share these "
                    "settings must run this for themselves.",
                    program));
  }
  if (!agent.caveat.empty()) done.notices.push_back(agent.caveat);
  if (const Result<> prepared =
          scope == Scope::Project ? watch::prepare(services, hook_settings(services.workspace)) : Result<>();
      !prepared) {
    done.notices.emplace_back(trim(watch::trouble_with(prepared.error())));
  }
  return done;
}

Result<Installation> uninstall(const Services& services, const Agent& agent, Scope scope) {
  Installation done = STET_TRY(rewrite_settings(services, agent, scope, without_hook));
  const Scope other = scope == Scope::User ? Scope::Project : Scope::User;
  if (const fs::path path = settings_path(services.workspace, agent, other);
      !hooks_in(read_text(path).value_or("")).empty()) {
    done.notices.push_back(fmt::format("{} has it still. Run this {} --user to take it out there.", path.string(),
                                       other == Scope::User ? "with" : "without"));
  }
  return done;
}

watch::HookSettings hook_settings(const workspace::Workspace& workspace) {
  watch::HookSettings settings{{real_path(workspace.path_of(kLocalSettings))}, weakens_hook};
  for (const Agent& agent : all_agents()) {
    for (const Scope scope : {Scope::Project, Scope::User})
      settings.files.push_back(settings_path(workspace, agent, scope));
  }
  return settings;
}

std::vector<admin::Check> check_hooks(const Services& services) {
  std::vector<admin::Check> checks;
  for (const Agent& agent : all_agents()) {
    for (const Scope scope : {Scope::Project, Scope::User}) {
      const fs::path path = settings_path(services.workspace, agent, scope);
      const std::string text = read_text(path).value_or("");
      if (const auto commands = hooks_in(text); !commands.empty()) {
        checks.push_back(check_hook(services.workspace, agent, scope, commands));
      } else if (const auto readable = without_hook(text); !readable && text.contains(" hook " + agent.name)) {
        checks.push_back({"hook", admin::Check::State::Warning, path.string() + ' ' + readable.error().message,
                          "Until you correct it, the agent runs no hook from it."});
      }
    }
  }
  if (checks.empty())
    checks.push_back({"hook", admin::Check::State::Ok, "none is installed",
                      "`stet hook install AGENT` holds a coding agent to the locks."});
  return checks;
}

}  // namespace stet::hooks
