#include "infra/system/folder_entries.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "infra/system/descriptor.h"
#include "infra/system/files.h"

namespace stet {

Result<> touch_private_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file) return system_failure("write", path, errno);
  return {};
}

void create_private_file(const fs::path& path) {
  Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)).close();
}

bool create_private_folder(const fs::path& path) { return mkdir(path.c_str(), 0700) == 0 || errno == EEXIST; }

Result<> move_file(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) return system_failure("write", to, errno);
  return {};
}

Result<> move_to_free_name(const fs::path& from, const fs::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return {};
  if (errno != EINVAL && errno != ENOSYS) return system_failure("write", to, errno);
  return move_file(from, to);
}

Result<> delete_file(const fs::path& path) {
  if (unlink(path.c_str()) != 0) return system_failure("delete", path, errno);
  return {};
}

void discard_file(const fs::path& path) { unlink(path.c_str()); }

void discard_bytes(const fs::path& path) {
  Descriptor(open(path.c_str(), O_WRONLY | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)).close();
}

bool remove_empty_folder(const fs::path& path) { return rmdir(path.c_str()) == 0 || errno == ENOENT; }

std::vector<std::string> paths_matching(const fs::path& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace stet
