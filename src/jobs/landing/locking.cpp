#include "jobs/landing/locking.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "core/text/change_set.h"
#include "core/text/lines.h"
#include "infra/store/store.h"
#include "infra/system/files.h"
#include "infra/workspace/listing.h"
#include "jobs/landing/commit.h"
#include "jobs/landing/lock_book.h"

namespace stet::landing {
namespace {

LockedText locked_text(const Snapshot& file, const fence::Mark& mark) {
  const LineRange lines = LineIndex(file.text).lines_of(mark.span);
  return {file.name, mark.target, lines.first, lines.last};
}

class LockLister {
 public:
  explicit LockLister(const Services& services)
      : workspace_(services.workspace),
        names_(workspace::list_files(workspace_).value_or(std::vector<std::string>())) {}

  Result<std::vector<const LockFile*>> lock_files() {
    std::vector<const LockFile*> files = STET_TRY(book_.files_from(workspace_.root()));
    for (const std::string& name : names_) {
      if (!name.ends_with(fmt::format("/{}", fence::kLocksFile))) continue;
      files.push_back(STET_TRY(book_.files_from(workspace_.path_of(name).parent_path())).front());
    }
    return files;
  }

  [[nodiscard]] ListedLock listed(const LockFile& file, const fence::Lock& lock) const {
    ListedLock shown{lock.kind, lock.target(), file.name, lock.line};
    const fs::path path = file.folder / lock.path;
    std::error_code ignored;
    std::vector<std::string> covered = {workspace_.name_of_typed(path.native())};
    if (!fs::is_regular_file(path, ignored)) {
      covered = names_;
      std::erase_if(covered, [&](const std::string& name) { return !file.covers(lock, workspace_.path_of(name)); });
    }
    for (const std::string& name : covered) {
      if (lock.block.empty()) {
        shown.covers.push_back({name});
      } else if (const auto text = workspace_.snapshot(name)) {
        for (const fence::Mark& mark : fence::marks_named({name, text->text}, lock.block))
          shown.covers.push_back(locked_text(*text, mark));
      }
    }
    if (shown.covers.empty()) shown.problem = covered.empty() ? "fits no file" : "fits no block";
    return shown;
  }

  [[nodiscard]] std::vector<ListedLock> comments() const {
    std::vector<ListedLock> all;
    for (const std::string& name : names_) {
      const auto file = workspace_.snapshot(name);
      if (!file) continue;
      for (const fence::Mark& mark : fence::typed_locks({name, file->text})) {
        const std::size_t line =
            LineIndex(file->text).line_of(mark.comment.empty() ? mark.span.begin : mark.comment.begin);
        all.push_back({fence::LockKind::Keep, name + ':' + mark.target, name, line, {locked_text(*file, mark)}});
        if (mark.span == mark.comment)
          all.back() = {fence::LockKind::Keep, name, name, line, {}, "has no block below it"};
      }
    }
    return all;
  }

 private:
  const workspace::Workspace& workspace_;
  std::vector<std::string> names_;
  LockBook book_{workspace_};
};

/// The lock with its path from `folder`. A path is tried from the current folder first, as the shell completes it.
Result<fence::Lock> lock_from(const fs::path& folder, std::string_view target) {
  const std::size_t colon = std::min(target.find(':'), target.size());
  const std::string typed = replace_all(target.substr(0, colon), "\\", "/");
  const std::size_t wild = typed.find_first_of("*?[{");
  const std::string fixed = wild == std::string::npos ? typed : typed.substr(0, typed.rfind('/', wild) + 1);
  std::error_code ignored;
  const fs::path here = real_path(fs::current_path(ignored) / fixed);
  const bool is_from_root = !fs::exists(here, ignored) && fs::exists(folder / fixed, ignored);
  const fs::path relative = (is_from_root ? real_path(folder / fixed) : here).lexically_relative(folder);
  if (typed.empty() || *relative.begin() == "..") {
    return fail(ErrorKind::Usage, fmt::format("\"{}\" is not a path inside {}", typed, folder.native()),
                "Give PATH or PATH:BLOCK.");
  }
  // A glob without a slash fits at any depth, in the folder that it is typed in too.
  const std::string rest = typed.substr(fixed.size());
  const bool is_any_depth = fixed.empty() && !rest.contains('/') && !rest.starts_with("**");
  const std::string path = rest.empty()      ? relative.native()
                           : relative == "." ? rest
                                             : (relative / (is_any_depth ? "**/" + rest : rest)).native();
  return fence::read_lock_target(path + std::string(target.substr(colon)));
}

/// Whether both name the same files, and the same blocks in them.
bool lock_the_same(const fence::Lock& a, const ListedLock& listed_a, const fence::Lock& b, const ListedLock& listed_b) {
  const auto is_same_text = [](const LockedText& x, const LockedText& y) {
    return x.file == y.file && x.start_line == y.start_line && x.end_line == y.end_line;
  };
  return a.path == b.path &&
         (a.block == b.block ||
          (!listed_a.covers.empty() && std::ranges::equal(listed_a.covers, listed_b.covers, is_same_text)));
}

/// The nearest at or above the workspace's root, or else a new one in the root.
Result<LockFile> own_lock_file(const Services& services) {
  LockBook book(services.workspace);
  const auto files = STET_TRY(book.files_from(services.workspace.root()));
  return files.empty() ? LockFile{services.workspace.root(), std::string(fence::kLocksFile)} : *files.front();
}

Result<> rewrite(const Services& services, const LockFile& file, const ChangeSet& change) {
  const Snapshot base = STET_TRY(
      services.workspace.snapshot(services.workspace.name_of_typed((file.folder / fence::kLocksFile).native())));
  if (base.text != file.text)
    return fail(ErrorKind::Stale, fmt::format("{} has just changed", file.name), "Try again.");
  for (std::string& notice : STET_TRY(save(services, base, change.apply(base.text))))
    services.store.warn(std::move(notice));
  return {};
}

Result<> check_lockable(const Services& services, const LockFile& file, const fence::Lock& lock) {
  const fs::path path = file.folder / lock.path;
  std::error_code ignored;
  if (fs::is_directory(path, ignored) || (lock.is_glob() && !fs::exists(path, ignored))) return {};
  if (lock.block.empty() && fs::exists(path, ignored)) return {};
  const Snapshot text = STET_TRY(services.workspace.read_typed(path.native()));
  const auto block = outline::find_block({text.name, text.text}, text.text, lock.block);
  const bool has_twins = !fence::marks_named({text.name, text.text}, lock.block).empty();
  return block || has_twins ? Result<>() : std::unexpected(about(text.name + ':', block.error()));
}

bool reads_back(const fence::Lock& lock) {
  const auto read = fence::read_locks(line_for(lock));
  return read && read->front().path == lock.path && read->front().block == lock.block;
}

Result<fence::Lock> checked_lock(const Services& services, const LockFile& file, std::string_view target) {
  fence::Lock wanted = STET_TRY(lock_from(file.folder, target));
  STET_TRY(check_lockable(services, file, wanted));
  if (!reads_back(wanted)) {
    return fail(ErrorKind::Usage, "that target cannot be written as a line of .stetlocks",
                "Name the block by its id, from `stet outline`.");
  }
  return wanted;
}

Result<ListedLock> add_line(const Services& services, const fence::Lock& wanted) {
  const LockFile file = STET_TRY(own_lock_file(services));
  const LockLister lister(services);
  ListedLock shown = lister.listed(file, wanted);
  const LineIndex lines(file.text);
  const std::string ending(ending_near(file.text, file.text.size()));
  const bool lacks_ending = !file.text.empty() && ending_of(file.text).empty();
  Splice added{{file.text.size(), file.text.size()}, (lacks_ending ? ending : "") + line_for(wanted) + ending};
  shown.line = lines.count() + 1;
  for (const fence::Lock& old : file.locks) {
    if (!lock_the_same(old, lister.listed(file, old), wanted, shown)) continue;
    if (old.kind == wanted.kind) return lister.listed(file, old);
    added = {lines.span_of({old.line, old.line}), line_for(wanted) + ending};
    shown.line = old.line;
  }
  STET_TRY(rewrite(services, file, ChangeSet(std::move(added))));
  return shown;
}

}  // namespace

Result<std::vector<ListedLock>> list_locks(const Services& services) {
  LockLister lister(services);
  std::vector<ListedLock> all;
  for (const LockFile* file : STET_TRY(lister.lock_files())) {
    for (const fence::Lock& each : file->locks) all.push_back(lister.listed(*file, each));
  }
  std::ranges::move(lister.comments(), std::back_inserter(all));
  return all;
}

Result<std::vector<ListedLock>> lock(const Services& services, std::span<const std::string> targets,
                                     fence::LockKind kind) {
  const LockFile file = STET_TRY(own_lock_file(services));
  std::vector<fence::Lock> wanted;
  for (const std::string& target : targets) {
    auto next = checked_lock(services, file, target);
    const bool may_be_a_block = !next && !wanted.empty() && wanted.back().block.empty() && !target.contains(':');
    if (may_be_a_block)
      next.error().hint = fmt::format("A block is {}:{}. Nothing was locked.", wanted.back().path, target);
    wanted.push_back(STET_TRY(std::move(next)));
    wanted.back().kind = kind;
  }
  std::vector<ListedLock> listed;
  listed.reserve(wanted.size());
  for (const fence::Lock& each : wanted) listed.push_back(STET_TRY(add_line(services, each)));
  return listed;
}

Result<std::vector<ListedLock>> unlock(const Services& services, std::string_view target) {
  LockLister lister(services);
  std::vector<ListedLock> removed;
  std::vector<std::string> others;
  for (const LockFile* file : STET_TRY(lister.lock_files())) {
    // The file may be gone, so the target also counts as the list spells it.
    const auto spellings = {lock_from(file->folder, target), fence::read_lock_target(target)};
    const LineIndex lines(file->text);
    ChangeSet removal;
    for (const fence::Lock& old : file->locks) {
      ListedLock shown = lister.listed(*file, old);
      const auto is_it = [&](const Result<fence::Lock>& given) {
        return given && given->path == old.path && lock_the_same(old, shown, *given, lister.listed(*file, *given));
      };
      if (std::ranges::any_of(spellings, is_it)) {
        removal.append({lines.span_of({old.line, old.line}), {}});
        removed.push_back(std::move(shown));
      } else {
        others.push_back(old.target());
      }
    }
    if (!removal.empty()) STET_TRY(rewrite(services, *file, removal));
  }
  if (!removed.empty()) return removed;
  return fail(ErrorKind::NotFound, fmt::format("no line of .stetlocks locks {}", target),
              others.empty()
                  ? "A KEEP AS-IS comment is lifted by deleting it."
                  : fmt::format("Give a target as `stet lock` lists it: {}.", shortened(join(others, ", "), 300)));
}

Result<std::vector<BindingLock>> locks_on(const Services& services, const Snapshot& file) {
  const outline::OutlinedText outlined(file.name, file.text);
  LockBook book(services.workspace);
  std::vector<BindingLock> locks;
  for (const auto& [source, lock, is_own] : STET_TRY(book.entries_on(file.name))) {
    BindingLock binding{lock->kind, lock->block, source->origin_of(*lock), is_own};
    if (lock->block.empty()) {
      binding.spans.push_back({0, file.text.size()});
    } else {
      for (const fence::Mark& mark : fence::marks_named(outlined, lock->block)) binding.spans.push_back(mark.span);
    }
    if (is_own || !binding.spans.empty()) locks.push_back(std::move(binding));
  }
  for (const fence::Mark& mark : fence::typed_locks(outlined))
    locks.push_back({.block = mark.target, .spans = {mark.span}});
  return locks;
}

Result<> lock_block(const Services& services, const Snapshot& file, std::string_view block) {
  const outline::OutlinedText outlined(file.name, file.text);
  const outline::Block meant = STET_TRY(outline::find_block(outlined.outline(), file.text, block));
  const fs::path folder = STET_TRY(own_lock_file(services)).folder;
  for (const std::string& name : {meant.name, outlined.outline().path_of(meant), meant.id}) {
    const fence::Lock wanted{.path = services.workspace.path_of(file.name).lexically_relative(folder), .block = name};
    const auto marks = name.empty() ? std::vector<fence::Mark>() : fence::marks_named(outlined, name);
    if (marks.size() != 1 || marks.front().span != meant.span || !reads_back(wanted)) continue;
    STET_TRY(add_line(services, wanted));
    return {};
  }
  return fail(ErrorKind::Refused, "that block has no name that .stetlocks can hold",
              "Put a comment that says KEEP AS-IS above it.");
}

Result<> unlock_block(const Services& services, const Snapshot& file, std::string_view block) {
  LockBook book(services.workspace);
  std::map<const LockFile*, ChangeSet> removals;
  for (const auto& [source, lock, is_own] : STET_TRY(book.entries_on(file.name))) {
    if (is_own && lock->block == block)
      removals[source].append({LineIndex(source->text).span_of({lock->line, lock->line}), {}});
  }
  for (const auto& [source, removal] : removals) STET_TRY(rewrite(services, *source, removal));
  return {};
}

Result<std::vector<fence::Mark>> locked_marks(const Services& services, const Snapshot& file) {
  LockBook book(services.workspace);
  std::vector<fence::Mark> marks = STET_TRY(book.locks_in(file, {file.name, file.text})).marks;
  std::erase_if(marks, [](const fence::Mark& mark) { return mark.source != fence::MarkSource::Lock; });
  return marks;
}

}  // namespace stet::landing
