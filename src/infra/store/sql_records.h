// Records in portable SQL, over any database that gives a Connection.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "infra/store/records.h"
#include "infra/store/sqlite.h"

namespace stet::store {

using TextRows = std::vector<std::vector<std::string>>;

/// Used by one thread at a time.
class Connection {
 public:
  virtual ~Connection() = default;
  /// Runs one statement, with `$1`, `$2`... for the parameters, which first appear in that order.
  [[nodiscard]] virtual Result<TextRows> query(std::string_view sql,
                                               const std::vector<std::string_view>& parameters) = 0;
  /// False once the server or the file has gone, so that a new connection is needed.
  [[nodiscard]] virtual bool alive() = 0;
};

using Connect = std::function<Result<std::unique_ptr<Connection>>()>;

[[nodiscard]] Migrations record_migrations();
[[nodiscard]] std::unique_ptr<Connection> sqlite_connection(Sqlite database);
/// Connects once at the start, so that a store that cannot be used is reported at once.
[[nodiscard]] Result<std::unique_ptr<Records>> open_sql_records(Connect connect);

}  // namespace stet::store
