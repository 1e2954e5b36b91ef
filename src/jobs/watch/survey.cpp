#include "jobs/watch/survey.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/fence/directives.h"
#include "infra/system/fan_out.h"
#include "infra/system/file_status.h"
#include "jobs/landing/landing.h"

namespace stet::watch {
namespace {

using Kind = Entry::Kind;

constexpr std::int64_t kMostCopiedBytes = 256 * limits::kMiB;
/// In one look, so that no folder of data makes a hook outlast the agent's patience.
constexpr std::int64_t kMostReadBytes = 1024 * limits::kMiB;
constexpr std::size_t kMostPathsForGit = 100;

std::string_view folder_of(std::string_view name) { return name.substr(0, name.contains('/') ? name.rfind('/') : 0); }

bool has_keep_comment(const workspace::Workspace& workspace, const std::string& name, const std::string& bytes) {
  // Only an encoding of wide characters, which has NULs, spells the word in other bytes.
  if (!bytes.contains("eep") && !bytes.contains("EEP") && !bytes.contains('\0')) return false;
  const auto file = snapshot_of(name, bytes, workspace.encoding_for(name, bytes));
  return file && !fence::typed_locks({name, file->text}).empty();
}

/// A folder stands for the files in it, unless they are too many to look at around each call.
std::set<std::string_view> with_contents(const FileTable& table, const std::vector<std::string>& names) {
  constexpr std::size_t kMostFiles = 2000;
  std::set<std::string_view> all(names.begin(), names.end());
  for (const std::string& name : names) {
    std::vector<std::string_view> inside;
    const auto end = table.entries.lower_bound(name + static_cast<char>('/' + 1));
    for (auto below = table.entries.lower_bound(name + '/'); below != end && all.size() + inside.size() <= kMostFiles;
         ++below)
      inside.push_back(below->first);
    if (all.size() + inside.size() <= kMostFiles) all.insert(inside.begin(), inside.end());
  }
  return all;
}

/// Git lists no empty folder, ignored or not.
bool holds_only_folders(const fs::path& folder) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (entry->is_symlink(error) || !entry->is_directory(error)) return false;
  }
  return !error;
}

/// The regular files that a lock names one by one, or by an ignored folder.
std::vector<std::string> files_named_by(const landing::LockFile& file, const fence::Lock& lock,
                                        const workspace::Workspace& workspace, FileTable& table) {
  const fs::path fixed = real_path(file.folder / landing::fixed_part_of(lock));
  const std::string name = workspace.name_of_typed(fixed.native());
  if (!is_within(fixed, workspace.root()) || fixed == workspace.root()) return {};
  if (is_regular_mode(stamp_of(fixed).mode)) return {name};
  std::vector<std::string> names;
  if (const Entry* folder = table.find(name); (folder != nullptr && folder->kind == Kind::Folder) ||
                                              !stamp_of(fixed).is_folder() ||
                                              workspace::would_list(workspace, name + "/file"))
    return names;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(fixed, error), end; !error && entry != end; entry.increment(error)) {
    if (is_regular_mode(stamp_of(entry->path()).mode) && file.covers(lock, entry->path()))
      names.push_back(entry->path().lexically_relative(workspace.root()));
  }
  return names;
}

}  // namespace

Result<std::vector<Step>> Survey::look(const Scope& scope) {
  since_ns_ = std::exchange(last_look_ns_, now_ns());
  is_first_ = have_locks_changed_ = table_.entries.empty();
  const bool is_full = scope.is_full || is_first_;
  if (is_first_) table_.at("").kind = Kind::Folder;
  std::future<std::vector<workspace::UnignoredFile>> whole_listing;
  if (is_full)
    whole_listing =
        in_background([this] { return workspace::list_unignored(workspace_, workspace::Nested::Submodules); });

  std::vector<std::string_view> names;
  const std::set<std::string_view> named = with_contents(table_, scope.named);
  for (const auto& [name, entry] : table_.entries) {
    if (entry.kind != Kind::Ignored &&
        (is_full || entry.kind == Kind::Folder || entry.is_locked || named.contains(name)))
      names.push_back(name);
  }
  compare_stamps(names);
  if (is_full) {
    take_listing(whole_listing.get(), true);
  } else if (!unknown_.empty()) {
    take_listing(
        workspace::list_unignored(workspace_, workspace::Nested::Submodules,
                                  unknown_.size() > kMostPathsForGit ? std::vector<std::string>()
                                                                     : std::vector(unknown_.begin(), unknown_.end())),
        false);
  }
  mark_unlisted();
  for (const std::string& name : scope.settings) pin(name);
  for (const fs::path& file : lock_files_over(workspace_, "file"))
    pin(file.parent_path() == workspace_.root() ? file.filename() : file);
  STET_TRY(keep_findings(false));
  if (is_full || have_locks_changed_ || !added_.empty()) STET_TRY(update_locks(scope.may_unlock));
  return std::exchange(steps_, {});
}

void Survey::compare_stamps(std::span<const std::string_view> names) {
  const std::vector<Stamp> stamps = stamps_of(workspace_.root(), names);
  std::vector<std::size_t> folders;
  auto known = table_.entries.begin();
  for (std::size_t i = 0; i < names.size(); ++i) {
    while (known->first.data() != names[i].data()) ++known;
    const Entry& entry = known->second;
    const Stamp stamp = entry.kind == Kind::Folder || stamps[i].is_file() ? stamps[i] : Stamp();
    if (stamp == entry.stamp) continue;
    if (entry.kind == Kind::Folder) {
      folders.push_back(i);
      continue;
    }
    findings_[std::string(names[i])] = {.stamp = stamp, .is_timely = entry.is_locked || stamp.mode == 0};
    if (stamps[i].is_folder()) unknown_.emplace(names[i]);
  }
  for (const std::size_t i : folders) {
    if (table_.find(names[i]) != nullptr) read_folder(std::string(names[i]), stamps[i]);
  }
}

void Survey::read_folder(const std::string& name, Stamp stamp) {
  has_changed_table_ = true;
  const std::string prefix = name.empty() ? "" : name + '/';
  std::set<std::string, std::less<>> present;
  std::error_code error;
  for (auto each = stamp.is_folder() ? fs::directory_iterator(workspace_.path_of(name), error)
                                     : fs::directory_iterator();
       !error && each != fs::directory_iterator(); each.increment(error)) {
    const std::string child = *present.insert(prefix + each->path().filename().native()).first;
    if (table_.find(child) == nullptr) unknown_.insert(child);
  }
  table_.at(name).stamp = stamp;
  if (error) return;
  for (auto below = table_.entries.upper_bound(prefix);
       below != table_.entries.end() && below->first.starts_with(prefix);) {
    const auto& [path, entry] = *below;
    const bool is_gone = !path.starts_with('/') && !present.contains(path.substr(0, path.find('/', prefix.size())));
    if (is_gone && entry.kind == Kind::File && entry.stamp.mode != 0) findings_[std::string(path)] = {};
    below = is_gone && entry.kind != Kind::File ? table_.entries.erase(below) : std::next(below);
  }
  if (stamp.is_folder()) return;
  table_.entries.erase(name);
  if (stamp.mode != 0) unknown_.insert(name);
}

void Survey::take_listing(const std::vector<workspace::UnignoredFile>& listing, bool is_full) {
  std::unordered_set<const Entry*> listed;
  listed.reserve(listing.size());
  for (const workspace::UnignoredFile& file : listing) {
    Entry* entry = table_.find(file.name);
    if (entry == nullptr || entry->kind != Kind::File) {
      add_listed(file);
      entry = table_.find(file.name);
    }
    if (entry == nullptr || entry->kind != Kind::File) continue;
    listed.insert(entry);
    if (!std::exchange(entry->is_listed, true)) {
      has_changed_table_ = true;
      add_folder(folder_of(file.name));
    }
    // Git may drop an object that its index no longer holds.
    const bool needs_copy = entry->id() != file.blob && !entry->id().empty() && !Versions::is_copy(entry->id());
    if (needs_copy) findings_.try_emplace(file.name, Finding{.stamp = entry->stamp, .is_news = false});
    if (const auto found = findings_.find(file.name); found != findings_.end()) found->second.blob = file.blob;
  }
  if (!is_full) return;
  for (auto& [name, entry] : table_.entries) {
    if (entry.kind != Kind::File || listed.contains(&entry) || findings_.contains(std::string(name))) continue;
    has_changed_table_ |= std::exchange(entry.is_listed, false) || !entry.is_pinned;
    if (!entry.is_pinned) entry = {.kind = Kind::Ignored};
  }
}

void Survey::add_listed(const workspace::UnignoredFile& file) {
  const fs::path path = workspace_.path_of(file.name);
  Finding finding{.stamp = stamp_of(path)};
  const Entry* known = table_.find(file.name);
  const bool is_stets_own = path.filename().native().starts_with(".stet-") || file.name.starts_with(own_folder_);
  if (!finding.stamp.is_file() || (known != nullptr && known->kind == Kind::Folder) || is_stets_own ||
      !add_folder(folder_of(file.name)))
    return;
  // Undo deletes what counts as new, so a file that a changed .gitignore brings to light must not.
  finding.is_news = known == nullptr;
  if (std::ranges::any_of(once_ignored_, [&](const std::string& folder) { return file.name.starts_with(folder); })) {
    finding.when_ns = birth_of(path);
  } else if (finding.stamp.changed_ns <= since_ns_) {
    finding.when_ns = last_look_ns_;  // It came with a folder that was moved.
  }
  table_.at(file.name) = {};
  findings_[file.name] = finding;
  added_.push_back(file.name);
}

bool Survey::add_folder(std::string_view name) {
  const Entry* known = table_.find(name);
  if (known != nullptr && known->kind == Kind::Folder) return true;
  const Stamp stamp = stamp_of(workspace_.path_of(name));
  if (!stamp.is_folder() || (!name.empty() && !add_folder(folder_of(name)))) return false;
  if (known != nullptr && known->kind == Kind::Ignored) once_ignored_.push_back(std::string(name) + '/');
  if (known != nullptr && known->kind == Kind::File) note_step(std::string(name), {}, *known, {});
  findings_.erase(std::string(name));
  table_.at(name) = {.came_ns = known == nullptr ? last_look_ns_ : 0, .kind = Kind::Folder};
  read_folder(std::string(name), stamp);
  return true;
}

/// What git does not list is ignored. To note that spares asking it again.
void Survey::mark_unlisted() {
  while (!unknown_.empty()) {
    const std::string name = unknown_.extract(unknown_.begin()).value();
    if (table_.find(name) != nullptr) continue;
    const Stamp stamp = stamp_of(workspace_.path_of(name));
    if (stamp.is_folder() && holds_only_folders(workspace_.path_of(name))) {
      add_folder(name);
    } else if (stamp.changed_ns <= last_look_ns_) {
      table_.at(name).kind = Kind::Ignored;
    } else if (Entry* folder = table_.find(folder_of(name))) {
      folder->stamp = {};  // It may have come too late for the listing, so the next look reads the folder again.
    }
  }
  once_ignored_.clear();
}

void Survey::pin(const std::string& name) {
  const bool is_known = table_.find(name) != nullptr && table_.at(name).kind != Kind::Ignored;
  Entry& entry = table_.at(name);
  if (entry.is_pinned || entry.kind == Kind::Folder) return;
  if (!is_known) entry = {};
  entry.is_pinned = true;
  look_again(name, is_known);
}

void Survey::look_again(const std::string& name, bool is_news) {
  const Stamp stamp = stamp_of(workspace_.path_of(name));
  findings_.try_emplace(name, Finding{.stamp = stamp.is_file() ? stamp : Stamp(),
                                      .is_news = is_news && stamp != table_.at(name).stamp,
                                      .is_timely = false});
}

/// Those of `names` that git's index has byte for byte, whatever filters and settings it has.
std::set<std::string> Survey::held_by_git(std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) {
    const Finding& finding = findings_.at(name);
    return finding.blob.empty() || !is_regular_mode(finding.stamp.mode) || table_.at(name).is_pinned ||
           is_lock_file(name) || !permits(workspace_.path_of(name), FileUse::Read);
  });
  std::set<std::string> held;
  if (versions_.repository() == nullptr) return held;
  const auto ids = versions_.repository()->ids_of(names, git::Repository::Filters::Off);
  for (std::size_t i = 0; ids && i < ids->size(); ++i) {
    if ((*ids)[i] == findings_.at(names[i]).blob) held.insert(names[i]);
  }
  return held;
}

/// The findings whose bytes are worth reading, the smallest first.
std::vector<std::string> Survey::names_to_read() {
  std::vector<std::pair<std::int64_t, std::string>> by_size;
  for (const auto& [name, finding] : findings_) {
    if (finding.stamp.mode != 0 && std::cmp_less_equal(finding.stamp.size, limits::kFileBytes))
      by_size.emplace_back(finding.stamp.size, name);
  }
  std::ranges::sort(by_size);
  std::vector<std::string> names;
  std::int64_t total = 0;
  for (auto& [size, name] : by_size) {
    total += size;
    if (total <= kMostReadBytes) names.push_back(std::move(name));
  }
  return names;
}

Result<> Survey::keep_findings(bool are_locked) {
  if (findings_.empty()) return {};
  has_changed_table_ = true;
  std::int64_t copied = 0;
  for (const auto& [name, entry] : table_.entries) copied += Versions::is_copy(entry.id()) ? entry.stamp.size : 0;
  const std::vector<std::string> names = names_to_read();
  const std::set<std::string> in_git = held_by_git(names);
  for (const std::string& name : names) {
    const workspace::Content bytes = workspace::content_of(workspace_.path_of(name)).value_or(std::nullopt);
    if (!bytes) continue;
    Finding& finding = findings_.at(name);
    finding.has_comment = has_keep_comment(workspace_, name, *bytes);
    if (in_git.contains(name)) {
      finding.id = finding.blob;
      continue;
    }
    copied += finding.stamp.size;
    if (copied <= kMostCopiedBytes || are_locked || finding.has_comment || table_.at(name).is_locked) {
      finding.id = STET_TRY(versions_.keep_copy(*bytes));
    }
  }
  for (const auto& [name, finding] : std::exchange(findings_, {})) {
    Entry& entry = table_.at(name);
    const Entry old = entry;
    entry.stamp = finding.stamp;
    entry.set_id(finding.id);
    entry.has_comment = finding.has_comment;
    entry.is_locked |= are_locked || entry.is_pinned || entry.has_comment || is_lock_file(name);
    have_locks_changed_ |= is_lock_file(name) && entry.id() != old.id();
    note_step(name, finding, old, entry);
    if (entry.stamp.mode == 0 && !entry.is_pinned) table_.entries.erase(name);
  }
  return {};
}

void Survey::note_step(const std::string& name, const Finding& finding, const Entry& old, const Entry& now) {
  const bool is_unread = now.stamp.mode != 0 && now.id().empty();
  if (is_first_ || !finding.is_news || (old.version() == now.version() && !is_unread)) return;
  std::int64_t when = finding.when_ns.value_or(now.stamp.changed_ns);
  // A file that is gone has left its time on its folder.
  for (fs::path folder = workspace_.path_of(name); now.stamp.mode == 0 && when == 0 && folder.has_relative_path();) {
    when = stamp_of(folder = folder.parent_path()).changed_ns;
  }
  if (finding.is_timely && !finding.when_ns) when = std::max(when, since_ns_ + 1);
  steps_.push_back({name, old.version(), now.version(), std::min(when, last_look_ns_),
                    old.is_locked || old.stamp.mode == 0, old.is_listed});
}

LockTexts Survey::lock_texts() const {
  LockTexts texts;
  for (const auto& [name, entry] : table_.entries) {
    if (is_lock_file(name))
      set_lock_text(texts, workspace_.path_of(name), versions_.content_of(entry.version()).value_or(std::nullopt));
  }
  return texts;
}

Result<> Survey::update_locks(bool may_unlock) {
  const LockTexts texts = lock_texts();
  landing::LockBook book(workspace_, landing::PastLocks{readable_locks(texts)});
  std::vector<std::string> names = std::exchange(added_, {});
  if (have_locks_changed_) names.clear();
  for (const auto& [name, entry] : table_.entries) {
    if (have_locks_changed_ && entry.kind == Kind::File) names.emplace_back(name);
  }
  for (const auto& [folder, text] : texts) {
    const landing::LockFile& file = *STET_TRY(book.files_from(folder)).front();
    for (const fence::Lock& lock : file.locks) {
      for (const std::string& name : files_named_by(file, lock, workspace_, table_)) pin(name);
    }
  }
  for (const std::string& name : names) {
    Entry* entry = table_.find(name);
    if (entry == nullptr || entry->is_pinned || entry->has_comment || is_lock_file(name)) continue;
    if (STET_TRY(book.entries_on(name)).empty()) {
      entry->is_locked &= !may_unlock;
    } else if (entry->id().empty() || stamp_of(workspace_.path_of(name)) != entry->stamp) {
      // What was done to it before it was locked is no breach.
      look_again(name, true);
    } else {
      entry->is_locked = true;
    }
  }
  return keep_findings(true);
}

}  // namespace stet::watch
