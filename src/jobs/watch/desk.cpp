#include "jobs/watch/desk.h"

#include <set>
#include <utility>

#include "core/base/hash.h"
#include "infra/system/file_locks.h"
#include "infra/system/file_status.h"
#include "infra/workspace/project_keys.h"

namespace stet::watch {

Result<fs::path> Desk::folder_for(const Services& services) {
  return STET_TRY(watch_folder(services.store)) /
         hash_hex(STET_TRY(workspace::project_key(services.store, services.workspace.root())));
}

Result<std::unique_ptr<Desk>> Desk::open(const Services& services, const HookSettings& settings) {
  fs::path folder = STET_TRY(folder_for(services));
  std::error_code error;
  if (fs::create_directories(folder, error); error) return system_failure("create", folder, error.value());
  Descriptor lock = STET_TRY(lock_state_file(folder / "lock"));
  return std::make_unique<Desk>(services, settings, std::move(folder), std::move(lock));
}

Desk::Desk(const Services& services, const HookSettings& settings, fs::path folder, Descriptor lock)
    : folder_(std::move(folder)),
      lock_(std::move(lock)),
      services(services),
      settings(settings),
      ledger(read_ledger(folder_ / "turns", services.store)),
      table(folder_ / "files"),
      versions(folder_ / "copies", services.workspace),
      survey(services.workspace, folder_.parent_path().parent_path(), table, versions, ledger.last_look_ns) {
  if (table.entries.empty() && !ledger.turns.empty()) {
    services.store.warn((folder_ / "files").string() +
                        " was damaged, so what the agent has just done is not checked or recorded");
  }
}

Result<std::vector<Step>> Desk::look(Look kind, std::vector<std::string> named) {
  has_looked_fully_ |= kind == Look::Full;
  Survey::Scope scope{.is_full = kind == Look::Full, .named = std::move(named), .may_unlock = !ledger.has_open_calls()};
  for (const fs::path& file : settings.files)
    scope.settings.push_back(
        is_within(file, services.workspace.root()) ? file.lexically_relative(services.workspace.root()) : file);
  return survey.look(scope);
}

Result<> Desk::save() {
  // In this order, a crash between the two makes a change be seen twice, rather than never.
  STET_TRY(write_ledger(folder_ / "turns", ledger));
  if (survey.has_changed_table()) STET_TRY(table.write(folder_ / "files"));
  if (has_looked_fully_) {
    std::set<std::string_view> needed;
    for (const auto& [name, entry] : table.entries) {
      if (Versions::is_copy(entry.id())) needed.insert(entry.id());
    }
    for (const Step& step : ledger.steps) needed.insert({step.before.id, step.after.id});
    for (const Turn& turn : ledger.turns) needed.insert(turn.tips);
    versions.remove_copies_but(needed);
  }
  wait_for_tick_after(ledger.last_look_ns);
  return {};
}

}  // namespace stet::watch
