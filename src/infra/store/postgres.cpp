#include "infra/store/postgres.h"

#include <fmt/format.h>
#include <postgresql/libpq-fe.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "infra/system/descriptor.h"
#include "infra/system/dynamic_loading.h"
#include "infra/system/interrupt.h"

namespace stet::store {
namespace {

const LoadedLibrary& libpq() {
  static const LoadedLibrary library(LoadedLibrary::Name::Postgres);
  return library;
}

/// The libpq function of that name, looked up once for each place that calls it.
#define STET_PQ(name)                                                                          \
  ([] {                                                                                        \
    static const auto function = reinterpret_cast<decltype(&::name)>(libpq().function(#name)); \
    return function;                                                                           \
  }())

class PostgresConnection final : public Connection {
 public:
  explicit PostgresConnection(const std::string& url) {
    // Earlier keywords are defaults that the URL may override. Without the timeouts, a query would wait for hours on a
    // host that vanished.
    const auto keys =
        std::to_array<const char*>({"connect_timeout", "keepalives_idle", "keepalives_interval", "tcp_user_timeout",
                                    "application_name", "client_encoding", "dbname", nullptr});
    const auto values = std::to_array<const char*>({"10", "10", "5", "30000", "stet", "UTF8", url.c_str(), nullptr});
    connection_.reset(STET_PQ(PQconnectdbParams)(keys.data(), values.data(), 1));
    STET_PQ(PQsetNoticeProcessor)(connection_.get(), [](void*, const char*) {}, nullptr);
  }

  [[nodiscard]] bool connected() const { return STET_PQ(PQstatus)(connection_.get()) == CONNECTION_OK; }

  bool alive() override {
    // An idle connection has nothing to read, unless the server has said goodbye.
    return connected() && !has_input(STET_PQ(PQsocket)(connection_.get()));
  }

  Result<TextRows> query(std::string_view sql, const std::vector<std::string_view>& parameters) override {
    const auto is_text = [](std::string_view text) { return !text.contains('\0') && is_valid_utf8(text); };
    if (!std::ranges::all_of(parameters, is_text)) {
      return fail(ErrorKind::Usage, "an id or a path holds a NUL character, or is not UTF-8",
                  "PostgreSQL cannot store it. Check the id, and the workspace's name.");
    }
    const std::vector<std::string> texts(parameters.begin(), parameters.end());
    std::vector<const char*> values(texts.size());
    std::ranges::transform(texts, values.begin(), &std::string::c_str);
    return rows_of(STET_PQ(PQexecParams)(connection_.get(), std::string(sql).c_str(), static_cast<int>(values.size()),
                                         nullptr, values.data(), nullptr, nullptr, 0));
  }

  Result<> migrate(Migrations migrations) {
    // The lock lets several servers start at once on an empty database. Its number is arbitrary.
    const auto table =
        STET_TRY(script("BEGIN; SELECT pg_advisory_xact_lock(1937007988); SELECT to_regclass('stet_format') IS NULL"));
    // IF NOT EXISTS alone needs the right to create tables, which a role that only uses them lacks.
    if (table.at(0).at(0) == "t") STET_TRY(script("CREATE TABLE IF NOT EXISTS stet_format (version INTEGER NOT NULL)"));
    const auto rows = STET_TRY(script("SELECT coalesce(max(version), 0) FROM stet_format"));
    const std::size_t found = parse_count(rows.at(0).at(0)).value_or(0);
    if (found > migrations.size()) return newer_store("the PostgreSQL store", found, migrations.size());
    for (std::size_t version = found; version < migrations.size(); ++version) {
      STET_TRY(script(fmt::format("{}; INSERT INTO stet_format VALUES ({})", migrations[version], version + 1)));
    }
    STET_TRY(script("COMMIT"));
    return {};
  }

  [[nodiscard]] std::unexpected<Error> failure(bool lacks_rights = false) const {
    const std::string_view reason = STET_PQ(PQerrorMessage)(connection_.get());
    return fail(ErrorKind::Io,
                fmt::format("the PostgreSQL store failed: {}", trim(reason.substr(0, reason.find('\n')))),
                lacks_rights ? "The role that owns the tables must start this version of Stet once, and GRANT this "
                               "role SELECT, INSERT, UPDATE and DELETE on them."
                             : "Check that the database is running, and the `store` setting.");
  }

 private:
  Result<TextRows> script(const std::string& sql) { return rows_of(STET_PQ(PQexec)(connection_.get(), sql.c_str())); }

  Result<TextRows> rows_of(PGresult* given) const {
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(given, STET_PQ(PQclear));
    const ExecStatusType status = STET_PQ(PQresultStatus)(given);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
      constexpr std::string_view kInsufficientPrivilege = "42501";
      const char* state = STET_PQ(PQresultErrorField)(given, PG_DIAG_SQLSTATE);
      return failure(state != nullptr && state == kInsufficientPrivilege);
    }
    TextRows rows(STET_PQ(PQntuples)(given));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < STET_PQ(PQnfields)(given); ++column) {
        rows[row].emplace_back(STET_PQ(PQgetvalue)(given, row, column));
      }
    }
    return rows;
  }

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_{nullptr, STET_PQ(PQfinish)};
};

bool is_valid_url(const std::string& url) {
  PQconninfoOption* options = STET_PQ(PQconninfoParse)(url.c_str(), nullptr);
  const bool valid = options != nullptr;
  STET_PQ(PQconninfoFree)(options);
  return valid;
}

}  // namespace

Result<std::unique_ptr<Connection>> postgres_connection(const std::string& url, Migrations migrations) {
  if (!libpq()) {
    return fail(ErrorKind::Config, "a PostgreSQL store needs libpq, which is not installed", libpq().how_to_install());
  }
  // libpq's own complaint would quote the URL.
  if (!is_valid_url(url)) {
    return fail(ErrorKind::Config, "the `store` setting is not a valid PostgreSQL URL",
                "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, with special characters percent-encoded.");
  }
  constexpr std::chrono::seconds kTimeForRestart{3};
  const auto deadline = std::chrono::steady_clock::now() + kTimeForRestart;
  auto connection = std::make_unique<PostgresConnection>(url);
  while (!connection->connected() && std::chrono::steady_clock::now() < deadline && !was_interrupted()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    connection = std::make_unique<PostgresConnection>(url);
  }
  if (!connection->connected()) return connection->failure();
  STET_TRY(connection->migrate(migrations));
  return connection;
}

}  // namespace stet::store
