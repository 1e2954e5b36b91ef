#include "infra/store/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include "infra/system/environment.h"
#include "infra/system/files.h"
#include "infra/system/folder_entries.h"

namespace stet::store {
namespace {

constexpr int kBusyWaitMs = 60'000;
constexpr std::uintmax_t kLargestLog = 16 * limits::kMiB;
constexpr std::string_view kDamageHint = "Nothing was deleted. Run the command again to start a new store.";

std::uintmax_t log_size(const fs::path& database) {
  std::error_code error;
  const auto size = fs::file_size(database.string() + "-wal", error);
  return error ? 0 : size;
}

void keep_log_on_close(sqlite3* connection) {
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

std::unexpected<Error> set_aside(const fs::path& path) {
  const std::string aside = fmt::format("{}.damaged-{}", path.string(), now_ms());
  for (const char* suffix : {"", "-wal", "-shm"}) {
    std::error_code ignored;
    fs::rename(path.string() + suffix, aside + suffix, ignored);
  }
  return fail(ErrorKind::Io, fmt::format("{} is damaged, and was set aside as {}", path.string(), aside),
              std::string(kDamageHint));
}

int bind(sqlite3_stmt* statement, int index, const Parameter& parameter) {
  // SQLite takes a null pointer for NULL, even with a length of 0.
  const auto data_of = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
  if (const auto* integer = std::get_if<std::int64_t>(&parameter)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* real = std::get_if<double>(&parameter)) return sqlite3_bind_double(statement, index, *real);
  if (const auto* text = std::get_if<std::string_view>(&parameter)) {
    return sqlite3_bind_text64(statement, index, data_of(*text), text->size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Blob>(&parameter)) {
    return sqlite3_bind_blob64(statement, index, data_of(blob->bytes), blob->bytes.size(), SQLITE_STATIC);
  }
  return sqlite3_bind_null(statement, index);
}

}  // namespace

bool Row::is_null(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }
std::int64_t Row::integer(int column) const { return sqlite3_column_int64(statement_, column); }
double Row::real(int column) const { return sqlite3_column_double(statement_, column); }
int Row::size() const { return sqlite3_column_count(statement_); }

std::string_view Row::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Result<Sqlite> Sqlite::open(const fs::path& path, Migrations migrations) {
  // SQLite gives its side files the mode of this one. An existing file is not opened here, since closing any
  // descriptor of it would drop the locks of this process's other connections.
  if (path != ":memory:") create_private_file(path);
  Sqlite database;
  database.path_ = path;
  sqlite3* connection = nullptr;
  const int opened = sqlite3_open_v2(path.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  database.connection_ = {connection, sqlite3_close_v2};
  if (opened != SQLITE_OK) return database.failure();
  sqlite3_busy_timeout(connection, kBusyWaitMs);
  if (STET_TRY(database.version_at_most(migrations.size())) < migrations.size()) STET_TRY(database.migrate(migrations));
  return database;
}

Result<std::size_t> Sqlite::version_at_most(std::size_t newest) {
  std::size_t version = 0;
  STET_TRY(run("PRAGMA user_version", {}, [&](const Row& row) { version = row.integer(0); }));
  if (version <= newest) return version;
  if (log_size(path_) > 0) keep_log_on_close(connection_.get());
  return newer_store(path_.string(), version, newest);
}

Result<> Sqlite::migrate(Migrations migrations) {
  // Changing the journal mode does not wait for other processes by itself.
  constexpr int kPauseMs = 10;
  for (int waited = 0;
       sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr) != SQLITE_OK;
       waited += sqlite3_sleep(kPauseMs)) {
    if (sqlite3_errcode(connection_.get()) != SQLITE_BUSY || waited > kBusyWaitMs) return failure();
  }
  return transaction([&]() -> Result<> {
    for (std::size_t version = STET_TRY(version_at_most(migrations.size())); version < migrations.size(); ++version) {
      STET_TRY(script(fmt::format("{};\nPRAGMA user_version = {}", migrations[version], version + 1)));
    }
    return {};
  });
}

Result<> Sqlite::run(std::string_view sql, const Parameters& parameters,
                     const std::function<void(const Row&)>& each_row) {
  auto prepared = statements_.find(sql);
  if (prepared == statements_.end()) {
    sqlite3_stmt* made = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &made, nullptr) != SQLITE_OK) {
      return failure();
    }
    prepared = statements_.try_emplace(std::string(sql), made, sqlite3_finalize).first;
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared->second.get(), sqlite3_reset);
  for (int index = 0; const Parameter& parameter : parameters) {
    if (bind(statement.get(), ++index, parameter) != SQLITE_OK) return failure();
  }
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (each_row) each_row(Row(statement.get()));
  }
  if (status != SQLITE_DONE) return failure();
  return {};
}

Result<> Sqlite::script(const std::string& sql) {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) return failure();
  return {};
}

Result<> Sqlite::transaction(const std::function<Result<>()>& work) {
  STET_TRY(run("BEGIN IMMEDIATE"));
  Result<> done = work();
  if (done) done = run("COMMIT");
  if (!done) sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  return done;
}

std::int64_t Sqlite::last_row_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

bool Sqlite::has_moved() const {
  int moved = 0;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

void Sqlite::fold_log_rarely() {
  sqlite3_wal_autocheckpoint(connection_.get(), 0);
  connection_ = {connection_.release(), [](sqlite3* connection) {
                   if (log_size(sqlite3_db_filename(connection, "main")) < kLargestLog) keep_log_on_close(connection);
                   return sqlite3_close_v2(connection);
                 }};
}

bool Sqlite::means_damage(const Error& error) { return error.hint == kDamageHint; }

std::unexpected<Error> Sqlite::failure() const {
  const int code = sqlite3_errcode(connection_.get());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    keep_log_on_close(connection_.get());
    if (!has_moved()) return set_aside(path_);
    // Another connection was first, and what has that name now is a sound store.
    return fail(ErrorKind::Io, fmt::format("{} was damaged, and has been set aside", path_.string()),
                std::string(kDamageHint));
  }
  return fail(ErrorKind::Io, fmt::format("cannot use {}: {}", path_.string(), sqlite3_errmsg(connection_.get())),
              "Check that its disk has room and that you may write there, or set STET_HOME to another folder.");
}

std::unexpected<Error> newer_store(std::string_view name, std::size_t version, std::size_t newest) {
  return fail(ErrorKind::Config,
              fmt::format("{} was written by a newer Stet (format {}; this one reads up to {})", name, version, newest),
              "It was left untouched. Upgrade Stet, or use another store.");
}

}  // namespace stet::store
