// Every file and folder of a workspace as it was last seen. Each hook loads it, so it is stored as it lies in memory.
#pragma once
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "infra/system/files.h"
#include "jobs/watch/ledger.h"

namespace stet::watch {

/// Any write changes it. Unlike a file's modification time, no program can set its change time.
struct Stamp {
  std::int64_t changed_ns = 0;
  std::int64_t size = 0;
  std::uint64_t inode = 0;
  unsigned mode = 0;  ///< 0 if there is nothing.

  [[nodiscard]] bool is_folder() const;
  /// A regular one, or a link.
  [[nodiscard]] bool is_file() const;
  bool operator==(const Stamp&) const = default;
};

[[nodiscard]] Stamp stamp_of(const fs::path& path);
/// Whether a file or a link stands where one of its folders would have to.
[[nodiscard]] bool is_below_a_file(const fs::path& path);
/// The names must be followed by a NUL, as a FileTable's are. Many are shared out among threads.
[[nodiscard]] std::vector<Stamp> stamps_of(const fs::path& root, std::span<const std::string_view> names);

struct Entry {
  enum class Kind : std::uint8_t { File, Folder, Ignored };
  Stamp stamp;
  std::int64_t came_ns = 0;  ///< When a folder was first seen.
  std::array<char, 64> id_digits{};
  Kind kind = Kind::File;
  bool is_listed = false;
  bool is_locked = false;    ///< It may be, so each hook looks at it.
  bool is_pinned = false;    ///< A lock names it, or it makes the locks hold. So it counts even if it is ignored.
  bool has_comment = false;  ///< A KEEP AS-IS.

  [[nodiscard]] std::string_view id() const;
  void set_id(std::string_view id);
  [[nodiscard]] Version version() const { return {std::string(id()), stamp.mode}; }
};

class FileTable {
 public:
  /// Empty if the file is missing or damaged.
  explicit FileTable(const fs::path& file);
  FileTable(const FileTable&) = delete;
  FileTable& operator=(const FileTable&) = delete;
  [[nodiscard]] Result<> write(const fs::path& file) const;

  /// Null if there is none.
  [[nodiscard]] Entry* find(std::string_view name);
  /// Adds it if need be.
  Entry& at(std::string_view name);

  std::map<std::string_view, Entry> entries;  ///< The root is "". A file outside it has its absolute path.

 private:
  std::deque<std::string> names_;  ///< What the keys view.
};

}  // namespace stet::watch
