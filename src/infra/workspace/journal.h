// The record of every write: made before the files are touched, used to recover from a crash, kept for undo.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/limits.h"
#include "infra/store/store.h"
#include "infra/system/descriptor.h"
#include "infra/workspace/file_write.h"
#include "infra/workspace/locks.h"
#include "infra/workspace/project_keys.h"

namespace stet::workspace {

/// The oldest changes are forgotten once the history passes this. The newest is always kept.
inline constexpr std::size_t kHistoryBytes = 256 * limits::kMiB;

/// The latest write of a change: the change itself, its undo or its redo.
struct JournalEntry {
  std::string change_id;     ///< Empty for a write that is not kept for undo.
  std::int64_t time_ms = 0;  ///< Of the change itself.
  std::string summary;
  bool undone = false;
  std::vector<fs::path> paths;  ///< Filled when it is read.
};

/// One project's view of the journal. Holds the locks that make writers wait for each other, so keep one only briefly.
class Journal {
 public:
  /// Waits for the state folder's lock, and settles any write that was interrupted.
  [[nodiscard]] static Result<Journal> open(store::Store& store, const fs::path& root);
  /// What every command does first. Costs a few failed look-ups unless a write was interrupted.
  [[nodiscard]] static Result<> recover(store::Store& store, const fs::path& root);

  /// Keeps writers with other state folders from these files too. Call it before reading what a write is made from.
  [[nodiscard]] Result<> lock(std::span<const fs::path> files) { return write_lock_.cover(files); }

  /// All or none. Replaces the entry with the same change id. Gives notices for the user, such as of a split hard link.
  [[nodiscard]] Result<std::vector<std::string>> write(const JournalEntry& entry, std::vector<FileWrite> writes);
  /// Enters writes that have been made already, in place of the entry with the same change id.
  [[nodiscard]] Result<> record(const JournalEntry& entry, std::span<const FileWrite> writes);
  [[nodiscard]] Result<> forget(std::string_view change_id);

  /// The most recently written first. Here and below, paths lead to where the project is now.
  [[nodiscard]] Result<std::vector<JournalEntry>> entries();
  [[nodiscard]] Result<std::vector<FileWrite>> writes_of(std::string_view change_id);

 private:
  Journal(store::Store& store, fs::path root, fs::path folder, Descriptor lock, store::Sqlite database);
  [[nodiscard]] Result<> key_former_writes(std::int64_t last_written_ns);
  [[nodiscard]] std::optional<fs::path> root_of(std::string_view project) const;
  [[nodiscard]] Result<> begin(const JournalEntry& entry, std::span<const FileWrite> writes, std::string_view token);
  [[nodiscard]] Result<> end(std::string_view token, bool finished);
  [[nodiscard]] Result<> add_pending(const JournalEntry& entry, std::span<const FileWrite> writes,
                                     std::string_view token);
  [[nodiscard]] Result<> keep(std::string_view token);
  [[nodiscard]] Result<> settle_pending();
  [[nodiscard]] Result<bool> settle_in(const fs::path& root, std::string_view token, std::string_view summary);
  [[nodiscard]] Result<std::vector<FileWrite>> files_of(std::string_view token, const fs::path& root);

  store::Store* store_;
  fs::path root_;
  std::vector<ProjectScope> scopes_;
  fs::path folder_;
  Descriptor lock_;  ///< Declared before the database, so that it is released after it.
  store::Sqlite database_;
  WriteLock write_lock_;
};

}  // namespace stet::workspace
