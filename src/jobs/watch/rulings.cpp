#include "jobs/watch/rulings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iterator>
#include <map>
#include <set>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "infra/system/declared_encoding.h"
#include "infra/system/work_tree.h"
#include "jobs/watch/file_table.h"

namespace stet::watch {
namespace {

using Blobs = std::map<std::string, std::vector<std::string>>;

/// Each path's blobs, once each and in order. An empty one is a deletion.
Blobs by_path(const Result<std::vector<git::ChangedBlob>>& changes, Blobs blobs = {}) {
  for (const git::ChangedBlob& change : changes.value_or(std::vector<git::ChangedBlob>())) {
    std::vector<std::string>& known = blobs[change.path];
    if (std::ranges::find(known, change.blob) == known.end()) known.push_back(change.blob);
  }
  return blobs;
}

std::vector<std::string> names_in(const std::vector<Case*>& cases) {
  std::vector<std::string> names;
  for (const Case* each : cases) {
    if (!each->rewrite.name.starts_with('/')) names.push_back(each->rewrite.name);
  }
  return names;
}

/// The tips as the turn began, and the commits since that the agent did not write: those fetched, and those that git
/// made by combining others.
std::vector<std::string> trusted_commits(const History& history, const std::vector<std::string>& paths) {
  std::vector<std::string> trusted = history.tips;
  if (history.folder.empty()) return trusted;
  const git::Repository& repository = *history.repository;
  const std::set<std::string> old(trusted.begin(), trusted.end());
  std::vector<std::string> written;
  std::vector<std::string> combined;
  for (const auto& [commit, reason] : repository.reflog("HEAD").value_or(std::vector<git::RefUpdate>())) {
    const auto begins_so = [&text = reason](std::string_view word) { return text.starts_with(word); };
    if (old.contains(commit)) continue;
    if (begins_so("commit")) written.push_back(commit);
    if (std::ranges::any_of(std::array{"merge", "pull", "rebase", "cherry-pick", "revert"}, begins_so))
      combined.push_back(commit);
  }
  if (by_path(repository.blobs_in_log(written, paths, false)).empty())
    trusted.insert(trusted.end(), combined.begin(), combined.end());
  const auto add_fetched = [&](const std::string& commit) {
    if (!old.contains(commit) && std::ranges::find(written, commit) == written.end()) trusted.push_back(commit);
  };
  for (const auto& [commit, reason] : repository.reflog("--remotes").value_or(std::vector<git::RefUpdate>())) {
    if (reason != "update by push") add_fetched(commit);
  }
  for (const std::string fetched = read_bytes(history.folder / "FETCH_HEAD").value_or("");
       const std::string_view line : split_lines(fetched)) {
    add_fetched(std::string(line.substr(0, line.find('\t'))));
  }
  return trusted;
}

class Court {
 public:
  Court(std::vector<Case>& cases, const workspace::Workspace& workspace, const History& history, const Terms& terms)
      : workspace_(workspace),
        history_(history),
        terms_(terms),
        book_(workspace, landing::PastLocks{readable_locks(terms.locks),
                                            [this](const Snapshot& file) { return committed_text(file); }}) {
    for (Case& each : cases) {
      if (each.rewrite.before != each.rewrite.after) open_.push_back(&each);
    }
  }

  Result<> run() {
    if (history_.repository != nullptr && history_.new_head != history_.head && !history_.head.empty() &&
        !open_.empty())
      dismiss_checked_out();
    for (Case* each : open_) {
      STET_TRY(judge(*each, {}));
      if (!each->judgement.breaches.empty() && follows_inner_head(each->rewrite)) each->judgement = {};
    }
    // The locks themselves do not go back to what they once were, as after `stet unlock`.
    std::erase_if(
        open_, [&](const Case* each) { return each->judgement.breaches.empty() || guards_locks(each->rewrite.name); });
    if (open_.empty() || history_.repository == nullptr) return {};
    for (Case* each : open_) STET_TRY(judge_from_checked_out(*each));
    const Blobs versions = past_versions();
    for (Case* each : open_) STET_TRY(judge_by_history(*each, versions));
    return {};
  }

 private:
  [[nodiscard]] bool is_setting(const std::string& name) const {
    return terms_.settings != nullptr && std::ranges::count(terms_.settings->files, workspace_.path_of(name)) > 0;
  }
  [[nodiscard]] bool guards_locks(const std::string& name) const { return is_lock_file(name) || is_setting(name); }

  Result<> judge(Case& each, std::vector<std::string> precedents) {
    const auto& [name, before, after] = each.rewrite;
    if (is_lock_file(name) ||
        (is_setting(name) && terms_.settings->are_weakened(before.value_or(""), after.value_or("")))) {
      const std::string_view what = is_lock_file(name) ? "holds the locks" : "decides whether Stet's hook runs";
      each.judgement = {{{fmt::format("{} {}, which only the user may change", name, what)}}, before};
      return {};
    }
    each.judgement =
        STET_TRY(landing::judge(workspace_, book_, each.rewrite, {std::move(precedents), terms_.may_lift_comments}));
    return {};
  }

  /// For a file of a submodule, or of a repository in a workspace that is none, only its present HEAD is asked.
  [[nodiscard]] bool follows_inner_head(const landing::Rewrite& rewrite) const {
    const fs::path path = workspace_.path_of(rewrite.name);
    const fs::path top = workspace::Workspace::root_around(path.parent_path());
    if (top == workspace_.root() || !is_within(top, workspace_.root()) || !is_work_tree_top(top)) return false;
    const auto committed = git::Repository::open(top)->read_at("HEAD", {path.lexically_relative(top)});
    return committed && committed->front() == rewrite.after;
  }

  /// Where no commit can say, what is on disk exists.
  std::optional<std::string> committed_text(const Snapshot& file) {
    const fs::path path = workspace_.path_of(file.name);
    if (history_.head.empty() || workspace::Workspace::root_around(path.parent_path()) != workspace_.root())
      return file.text;
    if (committed_.empty()) {
      const std::vector<std::string> names = names_in(open_);
      auto contents = history_.repository->read_at(history_.head, names);
      if (!contents) return file.text;
      for (std::size_t i = 0; i < names.size(); ++i) committed_[names[i]] = std::move((*contents)[i]);
    }
    const auto& bytes = committed_[file.name];
    return bytes ? std::optional(text_of(file.name, *bytes).value_or(file.text)) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> text_of(const std::string& name, const std::string& bytes) const {
    const auto file = snapshot_of_copy(workspace_.path_of(name), bytes, workspace_.named_encoding());
    return file ? std::optional(file->text) : std::nullopt;
  }

  /// Whether git would store the case's new bytes as one of these.
  bool is_among(const Case& each, const Blobs& blobs) {
    const auto& [name, before, after] = each.rewrite;
    const auto found = blobs.find(name);
    if (found == blobs.end()) return false;
    if (!after) return std::ranges::count(found->second, "") > 0;
    if (each.is_on_disk && !workspace::link_target(after))
      return std::ranges::count(found->second, id_on_disk(name)) > 0;
    const workspace::Content bytes(workspace::link_target(after).value_or(*after));
    return std::ranges::count(history_.repository->read(found->second).value_or(git::Repository::Contents()), bytes) >
           0;
  }

  std::string id_on_disk(const std::string& name) {
    if (ids_.empty()) {
      std::vector<Case*> files = open_;
      std::erase_if(files, [](const Case* each) {
        return !each->is_on_disk || !each->rewrite.after || workspace::link_target(each->rewrite.after);
      });
      const std::vector<std::string> names = names_in(files);
      const auto ids = history_.repository->ids_of(names, git::Repository::Filters::On);
      for (std::size_t i = 0; i < names.size(); ++i) ids_[names[i]] = ids ? (*ids)[i] : "unknown";
    }
    return ids_[name];
  }

  const std::vector<std::string>& trusted() {
    if (!trusted_) trusted_ = trusted_commits(history_, names_in(open_));
    return *trusted_;
  }

  const Blobs& staged() {
    if (!staged_)
      staged_ = history_.folder.empty() ? Blobs() : by_path(history_.repository->blobs_staged(history_.head));
    return *staged_;
  }

  /// A file that only follows HEAD to a trusted commit is free, even if it goes, or holds the locks.
  void dismiss_checked_out() {
    const git::Repository& repository = *history_.repository;
    for (const std::string& commit :
         repository.latest_among(history_.new_head, trusted()).value_or(std::vector<std::string>())) {
      arrived_ = by_path(repository.blobs_changed(history_.head, commit), std::move(arrived_));
    }
    std::vector<Case*> left;
    std::ranges::copy_if(open_, std::back_inserter(left), [&](const Case* each) { return !is_among(*each, arrived_); });
    open_ = std::move(left);
  }

  /// If a call moved HEAD and then changed a clean file, what is put back is the new HEAD's text.
  Result<> judge_from_checked_out(Case& each) {
    const std::string& name = each.rewrite.name;
    const auto blobs = arrived_.find(name);
    if (history_.folder.empty() || blobs == arrived_.end() || blobs->second.size() != 1 || blobs->second[0].empty())
      return {};
    const auto was = history_.repository->read_filtered(history_.head + ":./" + name, name);
    if (!was || *was != each.rewrite.before) return {};
    const auto came = history_.repository->read_filtered(blobs->second[0], name);
    if (!came) return {};
    each.rewrite.before = *came;
    return judge(each, {});
  }

  /// Then the file as the turn began may lack what git has brought since, such as a new test.
  bool has_head_changed(const std::string& name) {
    if (history_.first_head == history_.head && history_.head == history_.new_head) return false;
    if (!since_first_) since_first_ = history_.repository->blobs_changed(history_.first_head, history_.new_head);
    return !*since_first_ || std::ranges::count(**since_first_, name, &git::ChangedBlob::path) > 0;
  }

  /// A very long history is searched only at HEAD.
  Blobs past_versions() {
    const auto hurried = git::Repository::open(workspace_.root(), Run().within(std::chrono::seconds(15)));
    auto changes = hurried->blobs_in_log(trusted(), names_in(open_), true);
    if (!changes && !history_.head.empty()) {
      changes = history_.repository->blobs_touched(history_.head);
      for (std::size_t i = 0; changes && i < changes->size(); ++i) (*changes)[i].blob = (*changes)[i].old_blob;
    }
    Blobs versions = by_path(changes);
    for (auto& [path, blobs] : versions) std::erase(blobs, "");
    return versions;
  }

  Result<> judge_by_history(Case& each, const Blobs& versions) {
    constexpr std::size_t kMostPrecedents = 1000;
    const auto& [name, before, after] = each.rewrite;
    const auto was_stashed = [&] {
      const auto stash = history_.repository->read_at("refs/stash", {each.rewrite.name});
      return !history_.folder.empty() && stash && stash->front() == each.rewrite.before;
    };
    // A file that only lacks its newest test is as it once was too. So git itself must have brought it, or it must be
    // locked as a whole.
    const bool is_old_file = is_among(each, versions) &&
                             (!STET_TRY(book_.why_closed(name)).empty() || is_among(each, staged()) || was_stashed());
    if (is_old_file || (each.original && !has_head_changed(name) &&
                        STET_TRY(landing::judge(workspace_, book_, {name, each.original, after})).breaches.empty())) {
      each.judgement = {};
      return {};
    }
    std::vector<std::string> blobs = versions.contains(name) && after ? versions.at(name) : std::vector<std::string>();
    blobs.resize(std::min(blobs.size(), kMostPrecedents));
    auto contents = history_.repository->read(blobs).value_or(git::Repository::Contents());
    contents.push_back(each.original);
    std::vector<std::string> precedents;
    for (const auto& bytes : contents) {
      if (const auto text = bytes ? text_of(name, *bytes) : std::nullopt)
        precedents.push_back(with_endings(*text, "\n") + (ending_of(*text).empty() ? "\n" : ""));
    }
    return judge(each, std::move(precedents));
  }

  const workspace::Workspace& workspace_;
  const History& history_;
  const Terms& terms_;
  landing::LockBook book_;
  std::vector<Case*> open_;
  std::map<std::string, std::optional<std::string>> committed_;
  std::map<std::string, std::string> ids_;
  std::optional<std::vector<std::string>> trusted_;
  std::optional<Blobs> staged_;
  Blobs arrived_;
  std::optional<Result<std::vector<git::ChangedBlob>>> since_first_;
};

std::int64_t git_stamp(const fs::path& folder) {
  std::int64_t stamp = 0;
  for (const char* name : {"HEAD", "index", "logs/HEAD", "MERGE_HEAD"}) stamp += stamp_of(folder / name).changed_ns / 4;
  return stamp;
}

}  // namespace

Result<> rule_on(std::vector<Case>& cases, const workspace::Workspace& workspace, const History& history,
                 const Terms& terms) {
  for (Case& each : cases) each.judgement = {};
  return Court(cases, workspace, history, terms).run();
}

GitState git_state(const git::Repository* repository, GitState known) {
  if (repository == nullptr) return {};
  if (!known.folder.empty() && known.stamp == git_stamp(known.folder)) return known;
  GitState state{repository->own_folder().value_or("")};
  if (state.folder.empty()) return state;
  state.stamp = git_stamp(state.folder);
  state.head = repository->resolve("HEAD").value_or("");
  state.unmerged = repository->unmerged_files().value_or(std::vector<std::string>());
  state.is_merging = !state.unmerged.empty() || stamp_of(fs::path(state.folder) / "MERGE_HEAD").mode != 0;
  return state;
}

}  // namespace stet::watch
