#include "infra/workspace/file_write.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "infra/system/file_status.h"
#include "infra/system/folder_entries.h"

namespace stet::workspace {
namespace {

constexpr std::string_view kLinkPrefix{"\0stet link\0", 11};

fs::path temporary_for(const FileWrite& write, std::string_view token, std::size_t index) {
  return write.path.parent_path() / fmt::format(".stet-{}-{}.tmp", token, index);
}

void remove_made_folders(const FileWrite& write) {
  if (write.made_folder.empty()) return;
  for (fs::path folder = write.path.parent_path(); folder.native().size() >= write.made_folder.native().size();
       folder = folder.parent_path()) {
    remove_empty_folder(folder);
  }
}

std::set<fs::path> folders_changed_by(std::span<const FileWrite> writes) {
  std::set<fs::path> folders;
  for (const FileWrite& write : writes) {
    const fs::path top = (write.made_folder.empty() ? write.path : write.made_folder).parent_path();
    for (fs::path folder = write.path; folder != top && folder.has_relative_path();) {
      folders.insert(folder = folder.parent_path());
    }
  }
  return folders;
}

bool is_written_in_place(const FileWrite& write) {
  return write.before && write.after && !link_target(write.before) && is_mount_point(write.path);
}

/// Whether `bytes` is what overwriting the file in place leaves when that is interrupted, in either direction.
bool is_torn(const FileWrite& write, std::string_view bytes) {
  if (!is_written_in_place(write)) return false;
  const std::string& old_bytes = *write.before;
  const std::string& new_bytes = *write.after;
  if (bytes.size() < std::min(old_bytes.size(), new_bytes.size())) return false;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const auto is_from = [&](const std::string& source) { return at < source.size() && source[at] == bytes[at]; };
    // A power cut may leave zeros where a file grew.
    if (!is_from(old_bytes) && !is_from(new_bytes) && bytes[at] != '\0') return false;
  }
  return true;
}

Result<> put_in_place(const FileWrite& write, const fs::path& temporary) {
  if (is_written_in_place(write)) return overwrite_in_place(write.path, *write.after);
  // A folder that had to be made for a new file could not be locked, so another writer may have got there first.
  return write.before ? move_file(temporary, write.path) : move_to_free_name(temporary, write.path);
}

void remove_temporaries(std::span<const FileWrite> writes, std::string_view token) {
  for (std::size_t i = 0; i < writes.size(); ++i) {
    // A roll-back numbers its temporary files anew, so each folder may hold any of the numbers.
    for (std::size_t index = 0; index <= i; ++index) discard_file(temporary_for(writes[i], token, index));
  }
}

}  // namespace

std::optional<std::string_view> link_target(const Content& content) {
  if (!content || !content->starts_with(kLinkPrefix)) return std::nullopt;
  return std::string_view(*content).substr(kLinkPrefix.size());
}

Result<Content> content_of(const fs::path& path) {
  std::error_code no_link;
  if (const fs::path target = fs::read_symlink(path, no_link); !no_link)
    return std::string(kLinkPrefix) + target.native();
  auto bytes = read_bytes(path);
  if (!bytes && bytes.error().kind == ErrorKind::NotFound) return std::nullopt;
  if (bytes && bytes->starts_with(kLinkPrefix)) return system_failure("read", path, EINVAL);
  return STET_TRY(std::move(bytes));
}

std::optional<FileMode> mode_of(const fs::path& path) {
  const auto status = status_of(path);
  if (!status) return std::nullopt;
  return FileMode{status->mode & 07777, status->owner, status->group, attributes_of(path)};
}

Result<> prepare(FileWrite& write) {
  const bool is_link = link_target(write.before).has_value();
  if (const fs::path plain = is_link ? write.path.parent_path() : write.path; real_path(plain) != plain) {
    return fail(ErrorKind::Refused, fmt::format("{} now leads through a symbolic link", write.path.string()),
                "Nothing was written. Run the command again.");
  }
  if (is_link) return {};
  if (const auto mode = mode_of(write.path)) {
    // A rename would get past the file's own permissions, and root gets past any.
    if (!write.new_bits && ((mode->bits & 0222) == 0 || !permits(write.path, FileUse::Write))) {
      return fail(ErrorKind::Io, fmt::format("{} is read-only", write.path.string()),
                  "Nothing was written. Make it writable (chmod u+w), or work on a copy.");
    }
    write.mode = mode;
    return {};
  }
  write.made_folder.clear();
  for (fs::path folder = write.path.parent_path(); !mode_of(folder) && folder.has_relative_path();
       folder = folder.parent_path()) {
    write.made_folder = folder;
  }
  return {};
}

Result<> write_all(std::span<const FileWrite> writes, std::string_view token) {
  for (std::size_t i = 0; i < writes.size(); ++i) {
    const FileWrite& write = writes[i];
    if (!write.after || is_written_in_place(write)) continue;
    std::error_code error;
    if (!write.before) fs::create_directories(write.path.parent_path(), error);
    if (error) return system_failure("create", write.path.parent_path(), error.value());
    if (const auto target = link_target(write.after)) {
      fs::create_symlink(*target, temporary_for(write, token, i), error);
      if (error) return system_failure("write in", write.path.parent_path(), error.value());
    } else {
      std::optional<FileMode> mode = write.mode;
      if (mode) mode->bits = write.new_bits.value_or(mode->bits);
      STET_TRY(write_temporary(temporary_for(write, token, i), *write.after, mode));
    }
  }
  // An editor takes no lock, and the syncs above are slow, so look once more at the last moment.
  for (const FileWrite& write : writes) {
    if (STET_TRY(content_of(write.path)) != write.before) {
      return fail(ErrorKind::Stale, fmt::format("{} changed while it was being written", write.path.string()),
                  "Nothing was written. Run the command again.");
    }
  }
  // Deletions come last, so that a renamed file exists under some name at every moment.
  for (std::size_t i = 0; i < writes.size(); ++i) {
    if (writes[i].after) STET_TRY(put_in_place(writes[i], temporary_for(writes[i], token, i)));
  }
  for (const FileWrite& write : writes) {
    if (write.after) continue;
    STET_TRY(delete_file(write.path));
    remove_made_folders(write);
  }
  for (const fs::path& folder : folders_changed_by(writes)) STET_TRY(sync_folder(folder));
  return {};
}

std::size_t links_split_by(const FileWrite& write) {
  if (!write.before || is_written_in_place(write)) return 0;
  const auto status = own_status_of(write.path);
  return status ? std::max<std::size_t>(status->hard_links, 1) - 1 : 0;
}

bool has_temporaries(std::span<const FileWrite> writes, std::string_view token, const fs::path& folder) {
  for (std::size_t i = 0; i < writes.size(); ++i) {
    if (is_within(writes[i].path, folder) && own_status_of(temporary_for(writes[i], token, i))) return true;
  }
  return false;
}

Result<Settlement> settle_interrupted(std::span<const FileWrite> writes, std::string_view token) {
  Settlement settlement;
  std::vector<FileWrite> reversals;
  // A temporary file that is still there was never renamed, whatever its target holds by now.
  bool any_old = has_temporaries(writes, token, "/");
  std::error_code ignored;
  for (const FileWrite& write : writes) {
    const auto content = content_of(write.path);
    if (!content && content.error().kind == ErrorKind::Io && fs::is_regular_file(write.path, ignored)) {
      return std::unexpected(content.error());
    }
    if (content && *content == write.before) {
      any_old = true;
    } else if (content && *content == write.after) {
      reversals.push_back({write.path, write.after, write.before, write.mode, write.made_folder});
    } else if (content && *content && is_torn(write, **content)) {
      any_old = true;
      reversals.push_back({write.path, *content, write.before, write.mode, write.made_folder});
    } else {
      settlement.foreign.push_back(write.path);
    }
  }
  settlement.finished = !any_old && !reversals.empty();
  const std::string rollback_token = fmt::format("{}-back", token);
  remove_temporaries(writes, rollback_token);
  if (!settlement.finished) {
    // The write's own temporary files show that it is unsettled, so they go last, but give up their room on the disk.
    for (std::size_t i = 0; i < writes.size(); ++i) discard_bytes(temporary_for(writes[i], token, i));
    STET_TRY(write_all(reversals, rollback_token));
  }
  remove_temporaries(writes, token);
  if (settlement.finished) return settlement;
  for (const FileWrite& write : writes) {
    if (!write.before) remove_made_folders(write);
  }
  return settlement;
}

}  // namespace stet::workspace
