#include "infra/workspace/locks.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "infra/system/interrupt.h"

namespace stet::workspace {
namespace {

/// How many locks may be held, each of which is an open descriptor.
std::size_t room_for_locks(std::size_t wanted) {
  constexpr rlim_t kSpareDescriptors = 128;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
  if (limit.rlim_cur < wanted + kSpareDescriptors) {
    limit.rlim_cur = std::min<rlim_t>(wanted + kSpareDescriptors, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  return limit.rlim_cur - std::min(kSpareDescriptors, limit.rlim_cur / 2);
}

/// The wait is bounded, since any program may lock a folder, even the one that started this one.
Result<Descriptor> wait_for_lock(const fs::path& path) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  // A folder that cannot be read, or a file system without locks, leaves only the last look before each write.
  Descriptor opened(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  while (opened && flock(opened.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (was_interrupted()) return fail(ErrorKind::Cancelled, "cancelled");
    if (std::chrono::steady_clock::now() > deadline) {
      return fail(ErrorKind::Io, fmt::format("another process has kept {} locked for 30 seconds", path.string()),
                  "Nothing was written. Let it finish, or end it, and run the command again.");
    }
    std::this_thread::sleep_for(1ms);
  }
  return opened;
}

}  // namespace

Result<Descriptor> lock_state_file(const fs::path& path) {
  Descriptor lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (lock && flock(lock.get(), LOCK_EX) == 0) return lock;
  return system_failure("lock", path, errno);
}

Result<> WriteLock::cover(std::span<const fs::path> files) {
  const std::size_t held = by_inode_.size();
  for (const fs::path& file : files) {
    // A mounted file is written in place, and each mount of it is in another folder.
    fs::path path = is_mount_point(file) ? file : file.parent_path();
    struct stat status{};
    while (stat(path.c_str(), &status) != 0 && path.has_relative_path()) path = path.parent_path();
    by_inode_.try_emplace({status.st_dev, status.st_ino}, Held{path, Descriptor()});
  }
  if (by_inode_.size() == held) return {};
  for (auto& [inode, lock] : by_inode_) lock.descriptor.close();
  std::size_t room = room_for_locks(by_inode_.size());
  for (auto& [inode, lock] : by_inode_) {
    if (room-- == 0) break;
    lock.descriptor = STET_TRY(wait_for_lock(lock.path));
  }
  return {};
}

}  // namespace stet::workspace
