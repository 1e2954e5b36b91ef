#include "infra/system/file_status.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <ctime>
#include <string>
#include <thread>
#include <utility>

#include "infra/system/descriptor.h"

namespace stet {
namespace {

static_assert(kKindBits == S_IFMT && is_regular_mode(S_IFREG) && is_folder_mode(S_IFDIR) && is_link_mode(S_IFLNK));

/// Unsigned, since a modification time can be set to a year that overflows.
std::int64_t in_ns(const timespec& time) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

std::int64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return in_ns(time);
}

std::expected<FileStatus, int> status_at(int folder, const char* name, int flags) {
  struct stat status{};
  if (fstatat(folder, name, &status, flags) != 0) return std::unexpected(errno);
  return FileStatus{.mode = status.st_mode,
                    .owner = status.st_uid,
                    .group = status.st_gid,
                    .device = status.st_dev,
                    .inode = status.st_ino,
                    .hard_links = status.st_nlink,
                    .size = status.st_size,
                    .modified_ns = in_ns(status.st_mtim),
                    .changed_ns = in_ns(status.st_ctim)};
}

}  // namespace

std::expected<FileStatus, int> status_of(const std::filesystem::path& path) {
  return status_at(AT_FDCWD, path.c_str(), 0);
}

std::expected<FileStatus, int> own_status_of(const std::filesystem::path& path) {
  return status_at(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW);
}

void visit_own_statuses(const std::filesystem::path& root, std::span<const std::string_view> names,
                        const std::function<void(std::size_t, const FileStatus&)>& visit) {
  const Descriptor top(open(root.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  // Neighbours are looked up from their folder, which spares the system most of each path.
  Descriptor folder;
  std::string prefix;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view own = names[i].substr(0, names[i].rfind('/') + 1);
    if (own != prefix && i + 1 < names.size() && names[i + 1].substr(0, names[i + 1].rfind('/') + 1) == own) {
      prefix = own;
      folder = Descriptor(openat(top.get(), prefix.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    }
    const bool is_near = folder && own == prefix;
    const auto status = status_at(is_near ? folder.get() : top.get(), names[i].data() + (is_near ? prefix.size() : 0),
                                  AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH);
    if (status) visit(i, *status);
  }
}

std::int64_t birth_of(const std::filesystem::path& path) {
  struct statx status{};
  if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status) != 0 ||
      (status.stx_mask & STATX_BTIME) == 0)
    return 0;
  return in_ns({status.stx_btime.tv_sec, status.stx_btime.tv_nsec});
}

std::int64_t now_ns() { return read_clock(CLOCK_REALTIME); }

void wait_for_tick_after(std::int64_t time_ns) {
  constexpr int kMostNaps = 100;  // The clock may be set back.
  for (int naps = 0; naps < kMostNaps && read_clock(CLOCK_REALTIME_COARSE) <= time_ns; ++naps) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

bool permits(const std::filesystem::path& path, FileUse use) {
  constexpr std::array kTests{F_OK, R_OK, W_OK, X_OK};
  return access(path.c_str(), kTests.at(std::to_underlying(use))) == 0;
}

bool is_open_for_writing(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  // The kernel refuses a lease on such a file. A writer that comes just now sends a signal, which must be one that is
  // ignored.
  return file && fcntl(file.get(), F_SETSIG, SIGURG) == 0 && fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0 &&
         errno == EAGAIN;
}

unsigned own_user() { return geteuid(); }

}  // namespace stet
