#include "jobs/landing/lock_book.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "infra/git/repository.h"
#include "infra/system/declared_encoding.h"
#include "infra/system/files.h"
#include "infra/system/work_tree.h"

namespace stet::landing {
namespace {

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

std::string fixed_part_of(const fence::Lock& lock) {
  if (!lock.is_glob()) return lock.path;
  const std::size_t slash = lock.path.rfind('/', lock.path.find_first_of("*?[{"));
  return slash == std::string::npos ? "" : lock.path.substr(0, slash);
}

Result<std::optional<LockFile>> LockBook::lock_file_in(const fs::path& folder) const {
  const fs::path path = folder / fence::kLocksFile;
  if (past_ ? !past_->texts.contains(folder) : !is_there(path)) return std::nullopt;
  LockFile file{folder, path.lexically_relative(workspace_.root()).native()};
  auto text = past_ ? Result<std::string>(past_->texts.at(folder)) : read_text(path);
  if (!text) return fail(ErrorKind::Config, text.error().message, "Nothing is changed until its locks can be read.");
  auto locks = fence::read_locks(*text);
  if (!locks) return std::unexpected(about(file.name, locks.error()));
  file.text = std::move(*text);
  file.locks = std::move(*locks);
  // A leading slash stands for this folder, unless the whole path to it was typed.
  const std::string whole = (folder / "").relative_path().native();
  for (fence::Lock& lock : file.locks) {
    if (lock.path.starts_with(whole) && !is_there(folder / whole)) lock.path.erase(0, whole.size());
  }
  return file;
}

/// Files are known by their real paths, so a lock that is spelled through a symbolic link must be too.
bool LockFile::covers(const fence::Lock& lock, const fs::path& path) const {
  if (lock.covers(path.lexically_relative(folder).native())) return true;
  const std::string fixed = fixed_part_of(lock);
  if (fixed.empty()) return false;
  const auto [real, is_new] = real_paths.try_emplace(fixed);
  if (is_new) real->second = real_path(folder / fixed);
  if (!path.native().starts_with(real->second.native())) return false;
  const fs::path rest = path.lexically_relative(real->second);
  if (rest.empty() || *rest.begin() == "..") return false;
  return !lock.is_glob() || lock.covers(fixed + '/' + rest.native());
}

Result<std::vector<const LockFile*>> LockBook::files_from(fs::path folder) {
  std::vector<const LockFile*> files;
  for (;; folder = folder.parent_path()) {
    auto known = by_folder_.find(folder);
    if (known == by_folder_.end()) known = by_folder_.emplace(folder, STET_TRY(lock_file_in(folder))).first;
    if (known->second) files.push_back(&*known->second);
    // A submodule's files are bound by the workspace's locks too.
    const bool is_inside_workspace =
        folder != workspace_.root() && folder.native().starts_with((workspace_.root() / "").native());
    if (folder == folder.root_path() || (!is_inside_workspace && is_work_tree_top(folder))) return files;
  }
}

Result<std::vector<LockBook::Entry>> LockBook::entries_on(const std::string& name) {
  const fs::path path = workspace_.path_of(name).lexically_normal();
  std::vector<Entry> entries;
  for (const LockFile* file : STET_TRY(files_from(path.parent_path()))) {
    for (const fence::Lock& lock : file->locks) {
      if (!file->covers(lock, path)) continue;
      entries.push_back({file, &lock, !lock.block.empty() && real_path(file->folder / lock.path) == path});
    }
  }
  return entries;
}

Result<std::string> LockBook::why_closed(const std::string& name) {
  if (equals_ignoring_case(fs::path(name).filename().native(), fence::kLocksFile)) {
    return fmt::format("{} holds the locks, and is changed by `stet lock` and `stet unlock`", name);
  }
  for (const auto& [file, lock, names_the_file] : STET_TRY(entries_on(name))) {
    if (lock->kind == fence::LockKind::Keep && lock->block.empty())
      return fmt::format("{} is locked by {}", name, file->origin_of(*lock));
  }
  return "";
}

Result<fence::FileLocks> LockBook::locks_in(const Snapshot& file, const outline::OutlinedText& outlined) {
  fence::FileLocks locks{.closed = STET_TRY(why_closed(file.name))};
  if (!locks.closed.empty() || !file.exists) return locks;
  locks.marks = fence::typed_locks(outlined);
  for (const auto& [lock_file, lock, names_the_file] : STET_TRY(entries_on(file.name))) {
    const std::string origin = lock_file->origin_of(*lock);
    auto marks = lock->block.empty() ? std::vector<fence::Mark>() : fence::marks_named(outlined, lock->block);
    if (marks.empty() && !lock->block.empty()) {
      if (!names_the_file) continue;
      locks.closed = fmt::format("{} locks \"{}\", which fits no block of {}: correct that line or remove it", origin,
                                 lock->block, file.name);
    } else if (lock->kind == fence::LockKind::Keep) {
      for (fence::Mark& mark : marks) std::tie(mark.source, mark.reason) = std::pair(fence::MarkSource::Lock, origin);
      locks.marks.insert(locks.marks.end(), marks.begin(), marks.end());
      locks.names.push_back({lock->block, std::move(marks), names_the_file});
    } else if (const auto committed = past_ ? past_->committed(file) : committed_text(file)) {
      if (marks.empty()) locks.add_only.push_back({*committed, std::nullopt, origin});
      for (const fence::Mark& mark : marks) locks.add_only.push_back({*committed, mark.span, origin});
    }
  }
  return locks;
}

/// Nothing for a file that is not in HEAD. Where there is no HEAD to ask, what is on disk exists.
std::optional<std::string> LockBook::committed_text(const Snapshot& file) const {
  const fs::path path = workspace_.path_of(file.name);
  const fs::path root = workspace::Workspace::root_around(path.parent_path());
  const auto repository = git::Repository::open(root);
  const auto head = repository ? repository->resolve("HEAD") : std::unexpected(repository.error());
  auto contents =
      head ? repository->read_at(*head, {path.lexically_relative(root).native()}) : std::unexpected(head.error());
  if (!contents) return file.text;
  if (!contents->front()) return std::nullopt;
  auto decoded = snapshot_of_copy(path, *contents->front(),
                                  file.storage.bytes ? std::optional(file.storage.encoding) : std::nullopt);
  return decoded ? decoded->text : file.text;
}

std::vector<std::string> LockBook::warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [folder, file] : by_folder_) {
    if (!file) continue;
    for (const fence::Lock& lock : file->locks) {
      const std::string fixed = fixed_part_of(lock);
      if (fixed.empty() || is_there(folder / fixed)) continue;
      warnings.push_back(fmt::format("{} locks nothing, as there is no {}", file->origin_of(lock), fixed));
    }
  }
  return warnings;
}

std::string LockBook::revision() const {
  std::string texts;
  for (const auto& [folder, file] : by_folder_) {
    if (file) texts += file->name + '\n' + file->text;
  }
  return texts;
}

}  // namespace stet::landing
