// The `.stetlocks` that bear on a file: those of its folder and of each above it, up to the top of the project.
#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/fence/file_locks.h"
#include "core/fence/locks.h"
#include "core/text/snapshot.h"
#include "infra/workspace/workspace.h"

namespace stet::landing {

struct LockFile {
  std::filesystem::path folder;
  std::string name;  ///< From the workspace's root: ".stetlocks", "../.stetlocks".
  std::string text;
  std::vector<fence::Lock> locks;
  mutable std::map<std::string, std::filesystem::path> real_paths;  ///< Of the locks' fixed parts, once looked up.

  [[nodiscard]] bool covers(const fence::Lock& lock, const std::filesystem::path& path) const;
  [[nodiscard]] std::string origin_of(const fence::Lock& lock) const { return name + ':' + std::to_string(lock.line); }
};

/// The path, or the folders of a glob that come before its first wildcard.
[[nodiscard]] std::string fixed_part_of(const fence::Lock& lock);

/// The locks of another moment, such as a commit or the start of an agent's call.
struct PastLocks {
  std::map<std::filesystem::path, std::string> texts;  ///< Of each `.stetlocks`, by its folder.
  /// The text that counts as existing under `add-only`; nothing if the file is new.
  std::function<std::optional<std::string>(const Snapshot&)> committed;
};

/// Reads each lock file once. One that cannot be read fails every call that needs it, since its locks are unknown.
class LockBook {
 public:
  explicit LockBook(const workspace::Workspace& workspace, std::optional<PastLocks> past = {})
      : workspace_(workspace), past_(std::move(past)) {}

  struct Entry {
    const LockFile* file = nullptr;
    const fence::Lock* lock = nullptr;
    bool names_the_file = false;  ///< And no others.
  };
  [[nodiscard]] Result<std::vector<Entry>> entries_on(const std::string& name);
  /// With the file's KEEP AS-IS comments.
  [[nodiscard]] Result<fence::FileLocks> locks_in(const Snapshot& file, const outline::OutlinedText& outlined);
  /// Why no file may be given this name. Empty if one may.
  [[nodiscard]] Result<std::string> why_closed(const std::string& name);

  /// The nearest first.
  [[nodiscard]] Result<std::vector<const LockFile*>> files_from(std::filesystem::path folder);
  /// About the locks read so far whose one file is not there.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Differs whenever a lock file read so far does.
  [[nodiscard]] std::string revision() const;

 private:
  [[nodiscard]] Result<std::optional<LockFile>> lock_file_in(const std::filesystem::path& folder) const;
  [[nodiscard]] std::optional<std::string> committed_text(const Snapshot& file) const;

  const workspace::Workspace& workspace_;
  std::optional<PastLocks> past_;
  std::map<std::filesystem::path, std::optional<LockFile>> by_folder_;
};

}  // namespace stet::landing
