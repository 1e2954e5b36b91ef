#include "infra/store/sql_records.h"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "core/base/strings.h"
#include "infra/store/stored_json.h"
#include "infra/system/environment.h"

namespace stet::store {
namespace {

// `version` is a random token that changes with each write. Times are in microseconds, to keep the order.
constexpr std::array<std::string_view, 1> kRecordMigrations = {R"(
CREATE TABLE stet_records (
  kind TEXT NOT NULL, id TEXT NOT NULL, scope TEXT NOT NULL, created_us BIGINT NOT NULL,
  version TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, id));
CREATE INDEX stet_records_by_scope ON stet_records (kind, scope, created_us);
CREATE INDEX stet_records_by_time ON stet_records (kind, created_us))"};

constexpr std::string_view kSelectRecords =
    "SELECT kind, id, scope, created_us, body, version FROM stet_records WHERE kind = $1";

class SqliteConnection final : public Connection {
 public:
  explicit SqliteConnection(Sqlite database) : database_(std::move(database)) {}

  Result<TextRows> query(std::string_view sql, const std::vector<std::string_view>& parameters) override {
    TextRows rows;
    const auto done = database_.run(sql, Parameters(parameters.begin(), parameters.end()), [&](const Row& row) {
      auto& columns = rows.emplace_back();
      for (int column = 0; column < row.size(); ++column) columns.push_back(row.text(column));
    });
    damaged_ = !done && Sqlite::means_damage(done.error());
    STET_TRY(done);
    return rows;
  }
  bool alive() override { return !damaged_ && !database_.has_moved(); }

 private:
  Sqlite database_;
  bool damaged_ = false;
};

Result<Record> record_in(std::vector<std::string>& row) {
  auto body = parse_stored_json(row[4]);
  if (!body) {
    return fail(ErrorKind::Io, fmt::format("the stored {} {} is damaged: {}", row[0], row[1], body.error().message));
  }
  const auto created_ms = static_cast<std::int64_t>(parse_count(row[3]).value_or(0) / 1000);
  return Record{std::move(row[0]), std::move(row[1]), std::move(row[2]), std::move(*body), created_ms};
}

class SqlRecords final : public Records {
 public:
  explicit SqlRecords(Connect connect) : connect_(std::move(connect)) {}

  Result<> put(const Record& record) override {
    std::ignore = STET_TRY(insert(record,
                                  "UPDATE SET scope = excluded.scope, created_us = excluded.created_us, "
                                  "version = excluded.version, body = excluded.body"));
    return {};
  }

  Result<bool> add(const Record& record) override { return insert(record, "NOTHING"); }

  Result<std::optional<Record>> get(std::string_view kind, std::string_view id) override {
    auto rows = STET_TRY(select_one(kind, id));
    if (rows.empty()) return std::nullopt;
    return STET_TRY(record_in(rows.front()));
  }

  Result<std::vector<Record>> list(const RecordQuery& wanted) override {
    std::vector<std::string_view> parameters{wanted.kind};
    if (wanted.scope) parameters.emplace_back(*wanted.scope);
    const std::string sql =
        fmt::format("{}{} ORDER BY created_us DESC, id{}", kSelectRecords, wanted.scope ? " AND scope = $2" : "",
                    wanted.most > 0 ? fmt::format(" LIMIT {}", wanted.most) : "");
    auto rows = STET_TRY(query(sql, parameters));
    std::vector<Record> records;
    records.reserve(rows.size());
    for (auto& row : rows) records.push_back(STET_TRY(record_in(row)));
    return records;
  }

  Result<bool> remove(std::string_view kind, std::string_view id) override {
    return !STET_TRY(query("DELETE FROM stet_records WHERE kind = $1 AND id = $2 RETURNING id", {kind, id})).empty();
  }

  Result<> expire(std::string_view kind, std::int64_t before_ms) override {
    const std::string before_us = std::to_string(before_ms * 1000);
    STET_TRY(query("DELETE FROM stet_records WHERE kind = $1 AND created_us < $2", {kind, before_us}));
    return {};
  }

  Result<std::vector<std::string>> kinds() override {
    auto rows = STET_TRY(query("SELECT DISTINCT kind FROM stet_records ORDER BY kind", {}));
    std::vector<std::string> names;
    names.reserve(rows.size());
    for (auto& row : rows) names.push_back(std::move(row.front()));
    return names;
  }

  Result<json::value> update(const Record& initial, const Update& change) override {
    // A lost race means that another writer won, so the system as a whole always moves on.
    for (;;) {
      auto rows = STET_TRY(select_one(initial.kind, initial.id));
      Record record = STET_TRY(rows.empty() ? Result<Record>(initial) : record_in(rows.front()));
      STET_TRY(change(record.body));
      if (STET_TRY(rows.empty() ? add(record) : replace(record, rows.front()[5]))) {
        return std::move(record.body);
      }
    }
  }

  Result<TextRows> query(std::string_view sql, const std::vector<std::string_view>& parameters) {
    std::unique_ptr<Connection> connection = take_slot();
    auto rows = [&]() -> Result<TextRows> {
      if (!connection || !connection->alive()) connection = STET_TRY(connect_());
      return connection->query(sql, parameters);
    }();
    const std::lock_guard lock(mutex_);
    slots_.push_back(std::move(connection));
    slot_freed_.notify_one();
    return rows;
  }

 private:
  static constexpr std::size_t kMostConnections = 8;

  std::unique_ptr<Connection> take_slot() {
    std::unique_lock lock(mutex_);
    slot_freed_.wait(lock, [&] { return !slots_.empty(); });
    auto connection = std::move(slots_.back());
    slots_.pop_back();
    return connection;
  }

  Result<TextRows> select_one(std::string_view kind, std::string_view id) {
    return query(fmt::format("{} AND id = $2", kSelectRecords), {kind, id});
  }

  Result<bool> insert(const Record& record, std::string_view on_conflict) {
    const std::int64_t now_us = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
    const std::string created_us = std::to_string(record.created_ms != 0 ? record.created_ms * 1000 : now_us);
    const std::string sql = fmt::format(
        "INSERT INTO stet_records VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (kind, id) DO {} RETURNING id",
        on_conflict);
    return !STET_TRY(query(sql, {record.kind, record.id, record.scope, created_us, random_hex(16),
                                 write_stored_json(record.body)}))
                .empty();
  }

  Result<bool> replace(const Record& record, std::string_view version) {
    return !STET_TRY(query("UPDATE stet_records SET body = $1, version = $2 WHERE kind = $3 AND id = $4 AND version = "
                           "$5 RETURNING id",
                           {write_stored_json(record.body), random_hex(16), record.kind, record.id, version}))
                .empty();
  }

  Connect connect_;
  std::mutex mutex_;
  std::condition_variable slot_freed_;
  /// The free ones. Each is null until it is first needed.
  std::vector<std::unique_ptr<Connection>> slots_{kMostConnections};
};

}  // namespace

Migrations record_migrations() { return kRecordMigrations; }

std::unique_ptr<Connection> sqlite_connection(Sqlite database) {
  return std::make_unique<SqliteConnection>(std::move(database));
}

Result<std::unique_ptr<Records>> open_sql_records(Connect connect) {
  auto records = std::make_unique<SqlRecords>(std::move(connect));
  STET_TRY(records->query("SELECT 1", {}));
  return records;
}

}  // namespace stet::store
