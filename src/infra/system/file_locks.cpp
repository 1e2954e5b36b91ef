#include "infra/system/file_locks.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "infra/system/files.h"
#include "infra/system/interrupt.h"

namespace stet {

Result<Descriptor> lock_state_file(const fs::path& path) {
  Descriptor lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (lock && flock(lock.get(), LOCK_EX) == 0) return lock;
  return system_failure("lock", path, errno);
}

Result<Descriptor> lock_existing(const fs::path& path, std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  Descriptor opened(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  while (opened && flock(opened.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (was_interrupted()) return fail(ErrorKind::Cancelled, "cancelled");
    if (std::chrono::steady_clock::now() > deadline) {
      return fail(ErrorKind::Io,
                  fmt::format("another process has kept {} locked for {} seconds", path.string(), patience.count()),
                  "Nothing was written. Let it finish, or end it, and run the command again.");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return opened;
}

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

}  // namespace stet
