#include "infra/system/folder_identity.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "infra/system/descriptor.h"

namespace stet {
namespace {

std::uint32_t file_system_of(const fs::path& folder) {
  struct statfs status{};
  return statfs(folder.c_str(), &status) == 0 ? static_cast<std::uint32_t>(status.f_type) : 0;
}

/// Changes when an inode is reused, on the file systems that count it.
std::int64_t generation_of(const fs::path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  long generation = 0;
  return opened && ioctl(opened.get(), FS_IOC_GETVERSION, &generation) == 0 ? generation : 0;
}

}  // namespace

std::optional<FolderIdentity> identity_of(const fs::path& folder) {
  struct statx status{};
  if (statx(AT_FDCWD, folder.c_str(), AT_SYMLINK_NOFOLLOW, STATX_TYPE | STATX_INO | STATX_BTIME, &status) != 0 ||
      !S_ISDIR(status.stx_mode)) {
    return std::nullopt;
  }
  const bool knows_birth = (status.stx_mask & STATX_BTIME) != 0;
  const std::int64_t born_ns = knows_birth ? status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec : 0;
  return FolderIdentity{fmt::format("{:x}-{:x}", status.stx_ino, born_ns != 0 ? born_ns : generation_of(folder)),
                        born_ns, static_cast<std::int64_t>(makedev(status.stx_dev_major, status.stx_dev_minor))};
}

bool has_identity(const fs::path& folder, const std::string& name) {
  const auto identity = identity_of(folder);
  return identity && identity->name == name;
}

void pin_identity(const fs::path& folder) {
  if (file_system_of(folder) == OVERLAYFS_SUPER_MAGIC) std::ignore = chown(folder.c_str(), -1, -1);
}

bool may_be_renumbered(const fs::path& folder) {
  // Older kernels' headers lack these.
  constexpr std::uint32_t kFuse = 0x65735546;
  constexpr std::uint32_t kExfat = 0x2011BAB0;
  constexpr std::uint32_t kCifs = 0xFF534D42;
  constexpr std::uint32_t kSmb2 = 0xFE534D42;
  constexpr auto kRenumbering =
      std::to_array<std::uint32_t>({OVERLAYFS_SUPER_MAGIC, MSDOS_SUPER_MAGIC, V9FS_MAGIC, kFuse, kExfat, kCifs, kSmb2});
  return std::ranges::find(kRenumbering, file_system_of(folder)) != kRenumbering.end();
}

}  // namespace stet
