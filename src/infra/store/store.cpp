#include "infra/store/store.h"

#include <fmt/format.h>

#include "infra/store/postgres.h"
#include "infra/store/sql_records.h"
#include "infra/system/environment.h"
#include "infra/system/file_status.h"
#include "infra/system/files.h"
#include "infra/system/folder_entries.h"

namespace stet::store {
namespace {

fs::path fallback_folder() {
  return fs::path(environment_variable("TMPDIR").value_or("/tmp")) / fmt::format("stet-{}", own_user());
}

/// In a shared folder, anyone could have put something under our name.
bool is_ours_alone(const fs::path& folder) {
  const auto status = own_status_of(folder);
  return status && is_folder_mode(status->mode) && status->owner == own_user() && (status->mode & 077) == 0;
}

/// Some sandboxes allow access() and then deny the write, so this really creates something.
bool make_writable(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  create_private_folder(folder);
  const fs::path probe = folder / ".probe";
  return create_private_folder(probe) && remove_empty_folder(probe);
}

}  // namespace

Store::Store(fs::path home, std::string records_url, Warn warn)
    : home_(home.has_filename() ? std::move(home) : home.parent_path()),
      records_url_(std::move(records_url)),
      warn_(std::move(warn)) {}

Result<fs::path> Store::folder() {
  const std::lock_guard lock(mutex_);
  if (!folder_ && make_writable(home_)) folder_ = home_;
  if (folder_) return *folder_;
  const fs::path fallback = fallback_folder();
  if (!make_writable(fallback) || !is_ours_alone(fallback)) {
    return fail(ErrorKind::Io,
                fmt::format("cannot write the state folder {}, nor {}", home_.string(), fallback.string()),
                "Set STET_HOME to a folder that you may write.");
  }
  warn(fmt::format("cannot write {}, so history is kept in {}, which may not last; set STET_HOME to choose a folder",
                   home_.string(), fallback.string()));
  return *(folder_ = fallback);
}

std::vector<fs::path> Store::possible_folders() const {
  std::vector<fs::path> folders{home_};
  if (fs::path fallback = fallback_folder(); is_ours_alone(fallback)) folders.push_back(std::move(fallback));
  return folders;
}

Result<Sqlite> Store::open_local(std::string_view name, Migrations migrations) {
  const fs::path path = STET_TRY(folder()) / fmt::format("{}.db", name);
  auto database = Sqlite::open(path, migrations);
  if (database || !Sqlite::means_damage(database.error())) return database;
  warn(database.error().message);
  return Sqlite::open(path, migrations);
}

Result<Records*> Store::records() {
  const std::lock_guard lock(mutex_);
  if (records_) return records_.get();
  if (!records_url_.empty() && !records_url_.starts_with("postgresql://") && !records_url_.starts_with("postgres://")) {
    return fail(ErrorKind::Config, "the `store` setting is not a PostgreSQL URL",
                "Start it with postgresql://, or remove it to use SQLite.");
  }
  records_ = STET_TRY(open_sql_records([this]() -> Result<std::unique_ptr<Connection>> {
    if (!records_url_.empty()) return postgres_connection(records_url_, record_migrations());
    return sqlite_connection(STET_TRY(open_local("records", record_migrations())));
  }));
  return records_.get();
}

void Store::warn(std::string text) const {
  if (warn_) warn_(std::move(text));
}

}  // namespace stet::store
