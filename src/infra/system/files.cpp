#include "infra/system/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "core/base/strings.h"
#include "core/text/encoding.h"
#include "infra/system/descriptor.h"
#include "infra/system/environment.h"
#include "infra/system/folder_entries.h"
#include "infra/system/interrupt.h"

namespace stet {
namespace {

/// A signal that comes between two reads would not end the second.
Result<> wait_for_input(int descriptor) {
  while (!was_interrupted()) {
    if (has_input(descriptor, kStopCheck)) return {};
  }
  return fail(ErrorKind::Cancelled, "cancelled");
}

Result<std::string> read_to_end(int descriptor, const fs::path& path, std::size_t most_bytes) {
  const auto too_large = [&] {
    return fail(ErrorKind::Limit,
                fmt::format("{} is larger than the limit of {} MiB", path.string(), most_bytes / limits::kMiB),
                "Split it into smaller parts.");
  };
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return system_failure("read", path, errno);
  const auto expected = static_cast<std::size_t>(status.st_size);
  if (S_ISREG(status.st_mode) && expected > most_bytes) return too_large();
  std::string bytes(S_ISREG(status.st_mode) ? expected + 1 : 0, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(std::min(std::max<std::size_t>(2 * size, 4096), most_bytes + 1));
    if (!S_ISREG(status.st_mode)) STET_TRY(wait_for_input(descriptor));
    const auto got = read(descriptor, bytes.data() + size, bytes.size() - size);
    if (got < 0) return system_failure("read", path, errno);
    size += got;
    if (size > most_bytes) return too_large();
    if (got == 0) {
      bytes.resize(size);
      return bytes;
    }
  }
}

std::string_view way_out_of(int error_number) {
  switch (error_number) {
    case ENOENT:
      return "Check the path.";
    case EISDIR:
      return "Name a file, not a folder.";
    case EACCES:
    case EPERM:
      return "Check the permissions of the file and its folder.";
    case EROFS:
      return "Work on a copy in a folder that can be written.";
    case ENOSPC:
    case EDQUOT:
      return "Free some disk space and try again.";
    default:
      return "Check the path and the disk, then try again.";
  }
}

bool write_from_start(int descriptor, std::span<const std::string_view> parts) {
  off_t offset = 0;
  for (std::string_view part : parts) {
    while (!part.empty()) {
      const auto written = pwrite(descriptor, part.data(), part.size(), offset);
      if (written < 0 && errno == EINTR) continue;
      if (written < 0) return false;
      part.remove_prefix(static_cast<std::size_t>(written));
      offset += written;
    }
  }
  return true;
}

/// For the calls that give the size they need when they are given no room.
template <class Call>
std::optional<std::string> read_sized(const Call& call) {
  auto size = call(nullptr, 0);
  std::string bytes(std::max<ssize_t>(size, 0), '\0');
  if (size > 0) size = call(bytes.data(), bytes.size());
  if (size < 0) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

bool set_attributes(int descriptor, const Attributes& attributes) {
  constexpr const char* kAcl = "system.posix_acl_access";
  for (const auto& [name, value] : attributes) {
    // The kernel's own two vouch for the old bytes.
    if (name == kAcl || name == "security.ima" || name == "security.evm") continue;
    const bool set = fsetxattr(descriptor, name.c_str(), value.data(), value.size(), 0) == 0;
    if (!set && errno != EPERM && errno != EACCES && errno != ENOTSUP) return false;
  }
  // The ACL comes last, as it may forbid setting the others. Without it, its mask would become the group's rights.
  if (const auto acl = attributes.find(kAcl); acl != attributes.end()) {
    return fsetxattr(descriptor, kAcl, acl->second.data(), acl->second.size(), 0) == 0 || errno == ENOTSUP;
  }
  fremovexattr(descriptor, kAcl);  // The new file may have inherited one from its folder.
  return true;
}

Result<> create_file(const fs::path& temporary, std::span<const std::string_view> parts,
                     const std::optional<FileMode>& mode, Sync sync) {
  const auto failure = [&] { return system_failure("write in", temporary.parent_path(), errno); };
  Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode ? 0600 : 0666));
  if (!file) return failure();
  if (!write_from_start(file.get(), parts)) return failure();
  if (mode) {
    // Only root may give a file away, but anyone may keep its group if they are in it.
    if (fchown(file.get(), mode->owner, mode->group) != 0) std::ignore = fchown(file.get(), -1, mode->group);
    if (mode->attributes && !set_attributes(file.get(), *mode->attributes)) return failure();
    if (fchmod(file.get(), mode->bits) != 0 && errno != EPERM && errno != ENOTSUP) return failure();
  }
  if ((sync == Sync::Yes && fsync(file.get()) != 0) || !file.close()) return failure();
  return {};
}

}  // namespace

std::unexpected<Error> system_failure(std::string_view verb, const fs::path& path, int error_number) {
  if (error_number == EINTR) return fail(ErrorKind::Cancelled, "cancelled");
  return fail(
      error_number == ENOENT ? ErrorKind::NotFound : ErrorKind::Io,
      fmt::format("cannot {} {}: {}", verb, path.string(), to_lower(std::generic_category().message(error_number))),
      std::string(way_out_of(error_number)));
}

Result<std::string> read_bytes(const fs::path& path, std::size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return system_failure("read", path, errno);
  return read_to_end(file.get(), path, most_bytes);
}

Result<std::string> read_text(const fs::path& path, std::size_t most_bytes) {
  const fs::path name = path == "-" ? "standard input" : path;
  auto decoded =
      decode(STET_TRY(path == "-" ? read_to_end(STDIN_FILENO, name, most_bytes) : read_bytes(path, most_bytes)));
  if (!decoded) return std::unexpected(about(name.string(), decoded.error()));
  return std::move(decoded->text);
}

fs::path real_path(const fs::path& path) {
  // std::filesystem::weakly_canonical leaves dangling links, and links after a "missing/..", unresolved.
  constexpr int kMostLinks = 40;
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  std::deque<fs::path> parts(absolute.begin(), absolute.end());
  fs::path real;
  for (int links = 0; !parts.empty();) {
    const fs::path part = std::move(parts.front());
    parts.pop_front();
    if (part.empty() || part == ".") continue;
    real = part == ".." ? real.parent_path() : real / part;
    if (!fs::is_symlink(real, error)) continue;
    // The system cannot open a path with this many links either. What is left unresolved could lead anywhere.
    if (++links > kMostLinks) return "/dev/null" / real.relative_path();
    const fs::path target = fs::read_symlink(real, error);
    parts.insert(parts.begin(), target.begin(), target.end());
    real = real.parent_path();
  }
  return real;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool is_mount_point(const fs::path& path) {
  constexpr unsigned kMountRoot = 0x2000;  // STATX_ATTR_MOUNT_ROOT, which older headers lack.
  struct statx status{};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &status) == 0 && (status.stx_attributes & kMountRoot) != 0;
}

Attributes attributes_of(const fs::path& path) {
  const std::string names =
      read_sized([&](char* into, std::size_t size) { return listxattr(path.c_str(), into, size); }).value_or("");
  Attributes attributes;
  for (const std::string_view listed : split(names, '\0')) {
    if (listed.empty()) continue;
    const std::string name(listed);
    auto value =
        read_sized([&](char* into, std::size_t size) { return getxattr(path.c_str(), name.c_str(), into, size); });
    if (value) attributes.emplace(name, std::move(*value));
  }
  return attributes;
}

Result<> write_temporary(const fs::path& temporary, std::string_view bytes, const std::optional<FileMode>& mode,
                         Sync sync) {
  return create_file(temporary, {&bytes, 1}, mode, sync);
}

Result<> overwrite_in_place(const fs::path& path, std::string_view bytes) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  const bool written = file && write_from_start(file.get(), {&bytes, 1}) &&
                       ftruncate(file.get(), static_cast<off_t>(bytes.size())) == 0 && fsync(file.get()) == 0;
  if (!written || !file.close()) return system_failure("write", path, errno);
  return {};
}

Result<> sync_folder(const fs::path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems cannot sync a folder, and a folder may be writable without being readable.
  if (opened && fsync(opened.get()) != 0 && errno != EINVAL) return system_failure("sync", folder, errno);
  return {};
}

Result<> replace_file(const fs::path& path, std::string_view bytes, const std::optional<FileMode>& mode, Sync sync) {
  return replace_file(path, std::span(&bytes, 1), mode, sync);
}

Result<> replace_file(const fs::path& path, std::span<const std::string_view> parts,
                      const std::optional<FileMode>& mode, Sync sync) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return system_failure("create", folder, error.value());
  const fs::path temporary = folder / fmt::format(".stet-{}.tmp", random_hex(12));
  Result<> written = create_file(temporary, parts, mode, sync);
  if (written && sync == Sync::No) discard_file(path);  // ext4 flushes a file that is renamed over another.
  if (written) written = move_file(temporary, path);
  if (!written) discard_file(temporary);
  return written;
}

}  // namespace stet
