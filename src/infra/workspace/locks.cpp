#include "infra/workspace/locks.h"

#include <chrono>

#include "infra/system/file_status.h"

namespace stet::workspace {

Result<> WriteLock::cover(std::span<const fs::path> files) {
  // Any program may lock a folder, even the one that started this one.
  constexpr std::chrono::seconds kPatience{30};
  const std::size_t held = by_inode_.size();
  for (const fs::path& file : files) {
    // A mounted file is written in place, and each mount of it is in another folder.
    fs::path path = is_mount_point(file) ? file : file.parent_path();
    auto status = status_of(path);
    while (!status && path.has_relative_path()) status = status_of(path = path.parent_path());
    const FileStatus found = status.value_or(FileStatus());
    by_inode_.try_emplace({found.device, found.inode}, Held{path, Descriptor()});
  }
  if (by_inode_.size() == held) return {};
  for (auto& [inode, lock] : by_inode_) lock.descriptor.close();
  std::size_t room = room_for_locks(by_inode_.size());
  for (auto& [inode, lock] : by_inode_) {
    if (room-- == 0) break;
    // Where no lock can be had, only the last look before each write is left.
    lock.descriptor = STET_TRY(lock_existing(lock.path, kPatience));
  }
  return {};
}

}  // namespace stet::workspace
