// How writers wait for each other. Take a state folder's lock before a WriteLock, and never the other way round.
#pragma once
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "core/base/error.h"
#include "infra/system/file_locks.h"
#include "infra/system/files.h"

namespace stet::workspace {

/// Keeps every other Stet on the machine from writing some files, whatever its state folder and its root. What is
/// locked is the folder that holds a file, since a write replaces the file itself. Nothing is created.
class WriteLock {
 public:
  /// Waits until these files are covered too. Locks are always taken in one order, so to add one, all are let go for
  /// a moment: name every file that will be read in the first call.
  [[nodiscard]] Result<> cover(std::span<const fs::path> files);

 private:
  struct Held {
    fs::path path;
    Descriptor descriptor;
  };
  std::map<std::pair<std::uint64_t, std::uint64_t>, Held> by_inode_;
};

}  // namespace stet::workspace
