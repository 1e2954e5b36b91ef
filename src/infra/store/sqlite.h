// A thin layer over SQLite. A connection belongs to one thread at a time.
#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace stet::store {

struct Blob {
  std::string_view bytes;
};
using Parameter = std::variant<std::nullptr_t, std::int64_t, double, std::string_view, Blob>;
using Parameters = std::vector<Parameter>;

/// Valid during the callback that receives it.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
  [[nodiscard]] int size() const;
  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  /// Text or a blob.
  [[nodiscard]] std::string_view bytes(int column) const;
  [[nodiscard]] std::string text(int column) const { return std::string(bytes(column)); }

 private:
  sqlite3_stmt* statement_;
};

/// Script N takes a database from version N to N + 1. A released script never changes: add another.
using Migrations = std::span<const std::string_view>;

/// The refusal of a store whose format is newer than `newest`.
[[nodiscard]] std::unexpected<Error> newer_store(std::string_view name, std::size_t version, std::size_t newest);

class Sqlite {
 public:
  /// Creates the file, private to the user, and migrates it. One from a newer Stet is refused untouched.
  /// The path ":memory:" gives a database that lives in memory.
  [[nodiscard]] static Result<Sqlite> open(const std::filesystem::path& path, Migrations migrations);

  /// Runs one statement, with `?` for each parameter. Statements are prepared once for each connection.
  [[nodiscard]] Result<> run(std::string_view sql, const Parameters& parameters = {},
                             const std::function<void(const Row&)>& each_row = {});
  /// Runs several statements, or a PRAGMA, which takes effect when it is prepared and so cannot be kept.
  [[nodiscard]] Result<> script(const std::string& sql);
  /// Takes the write lock first, and rolls back if `work` fails.
  [[nodiscard]] Result<> transaction(const std::function<Result<>()>& work);
  [[nodiscard]] std::int64_t last_row_id() const;
  /// Whether its file was set aside or deleted after it was opened, so that what it writes would be lost.
  [[nodiscard]] bool has_moved() const;

  /// Spares the three syncs of folding the write-ahead log into the file on closing, unless the log has grown large.
  void fold_log_rarely();

  /// Whether the error came from a file that is damaged or no database. That file has then been set aside.
  [[nodiscard]] static bool means_damage(const Error& error);

 private:
  Sqlite() = default;
  [[nodiscard]] Result<std::size_t> version_at_most(std::size_t newest);
  [[nodiscard]] Result<> migrate(Migrations migrations);
  [[nodiscard]] std::unexpected<Error> failure() const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, nullptr};
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>, std::less<>> statements_;
};

}  // namespace stet::store
