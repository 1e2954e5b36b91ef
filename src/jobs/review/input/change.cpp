#include "jobs/review/input/change.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "infra/config/load.h"
#include "infra/system/declared_encoding.h"
#include "infra/workspace/listing.h"
#include "jobs/review/input/skip.h"

namespace stet::review {
namespace {

using Target = Request::Target;
using TreeKind = Change::Tree::Kind;
using Diffs = std::vector<git::FileDiff>;

void decode_in_place(const Services& services, const std::string& path, std::optional<std::string>& bytes) {
  if (!bytes) return;
  auto copy =
      snapshot_of_copy(services.workspace.path_of(path), *std::move(bytes), services.workspace.named_encoding());
  bytes = copy ? std::optional(std::move(copy->text)) : std::nullopt;
}

Result<Texts> read_tree(const Services& services, const Change& change, const Change::Tree& tree,
                        const std::vector<std::string>& paths) {
  Texts texts(paths.size());
  if (tree.kind == TreeKind::Git) texts = STET_TRY(change.repository->read_at(tree.commit, paths));
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (tree.kind == TreeKind::WorkTree) {
      const auto name = paths[i] == config::kWorkspaceFile ? paths[i] : services.workspace.confine(paths[i]);
      // A link may lead to a file that must not be sent.
      if (!name || workspace::may_hold_secrets(*name)) continue;
      if (auto file = services.workspace.snapshot(*name); file && file->exists) texts[i] = std::move(file->text);
      continue;
    }
    // Each file costs a request, so only those near the root are asked for.
    if (tree.kind == TreeKind::GitHub && std::ranges::count(paths[i], '/') <= 1) {
      texts[i] = STET_TRY(change.github->file_at(tree.commit, paths[i]));
    }
    decode_in_place(services, paths[i], texts[i]);
  }
  return texts;
}

Result<Diffs> read_commits(Change& change) {
  change.old_tree = {TreeKind::Git, change.base};
  change.new_tree = {TreeKind::Git, change.head};
  return change.repository->diff_commits(change.base, change.head);
}

Result<Diffs> read_branch(const Request& request, Change& change) {
  change.title = "changes since " + request.base;
  change.base_ref = request.base;
  change.target_ref = "HEAD";
  change.base = STET_TRY(change.repository->merge_base(request.base, "HEAD"));
  change.head = STET_TRY(change.repository->head());
  return read_commits(change);
}

Result<Diffs> read_uncommitted(bool staged, Change& change) {
  change.title = staged ? "staged changes" : "uncommitted work";
  change.base_ref = "HEAD";
  change.target_ref = staged ? "the index" : "the work tree";
  change.base = STET_TRY(change.repository->head());
  change.old_tree = {TreeKind::Git, change.base};
  change.new_tree.kind = staged ? TreeKind::Git : TreeKind::WorkTree;
  return staged ? change.repository->diff_staged(change.base) : change.repository->diff_work_tree(change.base);
}

Result<Diffs> read_patch(const Request& request, Change& change) {
  change.title = "a patch";
  change.old_tree.kind = change.new_tree.kind = TreeKind::WorkTree;
  change.patch = STET_TRY(git::parse_diff(request.diff));
  if (change.patch.empty() && !is_blank(request.diff)) {
    return fail(ErrorKind::Usage, "the text is not a unified diff",
                "Make one with `git diff --no-color` or `diff -u`.");
  }
  return change.patch;
}

/// A local diff has no size limits and brings whole files, so GitHub's is the second choice.
Result<Diffs> read_pull_request(const Request& request, Change& change, const Run& run) {
  const auto remote = change.repository ? change.repository->remote_url("origin") : std::nullopt;
  change.github = STET_TRY(github::Client::open(request.repository, remote, request.pull, run));
  const github::PullRequest pull = STET_TRY(change.github->pull_request());
  change.title = fmt::format("pull request {}", request.pull);
  change.description = trim(pull.title + "\n\n" + shortened(pull.description, 4000));
  change.base_ref = pull.base_ref;
  change.target_ref = pull.head_ref;
  change.head = pull.head_sha;
  change.base = pull.base_sha;
  change.old_tree = {TreeKind::GitHub, pull.base_sha};
  if (const auto& repository = change.repository) {
    auto base = repository->merge_base(pull.base_sha, pull.head_sha);
    if (!base && remote && to_lower(git::remote_name_of(*remote)).ends_with(to_lower(change.github->repository()))) {
      run.progress("context", "fetching the pull request");
      if (repository->fetch("origin",
                            {fmt::format("refs/pull/{}/head", request.pull), "refs/heads/" + pull.base_ref})) {
        base = repository->merge_base(pull.base_sha, pull.head_sha);
      }
    }
    if (base) {
      change.base = *base;
      auto diffs = read_commits(change);
      change.old_tree.commit = pull.base_sha;  // An old branch point must not bring back old rules.
      return diffs;
    }
    if (repository->resolve(pull.base_sha)) change.old_tree.kind = TreeKind::Git;
  }
  run.notice("The pull request's history is not here, so the reviewers see GitHub's diff without the code around it.");
  auto diffs = STET_TRY(change.github->files());
  if (STET_TRY(change.github->pull_request()).head_sha != pull.head_sha) {
    return fail(ErrorKind::Io, "the pull request was pushed to while it was being read", "Run the command again.");
  }
  if (diffs.size() < pull.changed_files) {
    change.unreadable.push_back(counted(pull.changed_files - diffs.size(), "file") + " that GitHub does not list");
  }
  return diffs;
}

Result<Diffs> read_diffs(const Services& services, const Request& request, Change& change, const Run& run) {
  auto repository = git::Repository::open(services.workspace.root(), run, services.workspace.named_encoding());
  if (repository) change.repository = *repository;
  if (request.target == Target::Diff) return read_patch(request, change);
  if (request.target == Target::PullRequest) return read_pull_request(request, change, run);
  if (!repository) return std::unexpected(repository.error());
  return request.target == Target::Branch ? read_branch(request, change)
                                          : read_uncommitted(request.target == Target::Staged, change);
}

Result<> adopt_base_config(const Services& services, std::string text, Change& change, const Run& run) {
  const auto here = services.workspace.snapshot(std::string(config::kWorkspaceFile));
  if ((here ? here->text : "") == text) {
    change.config = services.config;
    return {};
  }
  change.config = STET_TRY(config::reload_with_workspace_text(services.config, std::move(text))).config;
  run.notice("This review uses stet.yaml as it is at the base, so that a change cannot rewrite its own review.");
  return {};
}

/// `text` is the file as it was found. A patch may or may not have been applied to it.
void set_sides(ChangedFile& file, std::optional<std::string> text, bool may_be_old) {
  if (file.diff.status == git::FileDiff::Status::Added) {
    file.before = "";
    file.after = git::text_after(file.diff, "");
    return;
  }
  if (!text) return;
  file.before = git::text_before(file.diff, *text);
  if (file.before) {
    file.after = std::move(text);
  } else if (may_be_old) {
    file.after = git::text_after(file.diff, *text);
    if (file.after) file.before = std::move(text);
  }
}

/// A patch has no base but the work tree, to which it may have been applied already. `found` is the file there.
std::optional<std::string> before_patch(const Diffs& patch, const std::string& path, std::optional<std::string> found) {
  const auto diff = std::ranges::find(patch, path, &git::FileDiff::old_path);
  if (diff == patch.end() || diff->status == git::FileDiff::Status::Added) return std::nullopt;
  auto before = git::text_before(*diff, diff->status == git::FileDiff::Status::Deleted ? "" : found.value_or(""));
  if (!before && found && git::text_after(*diff, *found)) return found;
  return before;
}

Result<> read_whole_files(const Services& services, Change& change, bool may_be_old) {
  std::vector<ChangedFile*> wanted;
  // Git finds a file several times sooner by its id than by its path.
  const bool by_id = change.new_tree.kind == TreeKind::Git;
  std::vector<std::string> names;
  for (ChangedFile& file : change.files) {
    if (file.diff.status == git::FileDiff::Status::Added) {
      set_sides(file, std::nullopt, false);
    } else if (file.diff.status != git::FileDiff::Status::Deleted && !file.diff.is_symlink() &&
               !file.diff.hunks.empty()) {
      wanted.push_back(&file);
      names.push_back(by_id ? file.diff.blob : file.diff.path);
    }
  }
  auto texts = STET_TRY(by_id ? change.repository->read(names) : read_after(services, change, names));
  for (std::size_t i = 0; by_id && i < wanted.size(); ++i) decode_in_place(services, wanted[i]->diff.path, texts[i]);
  for (std::size_t i = 0; i < wanted.size(); ++i) set_sides(*wanted[i], std::move(texts[i]), may_be_old);
  return {};
}

Result<> add_files(const Services& services, Diffs diffs, Change& change) {
  for (git::FileDiff& diff : diffs) {
    if (const std::string_view reason = reason_to_drop(diff, change.config); !reason.empty()) {
      change.skipped.push_back({diff.path, std::string(reason)});
    } else {
      change.files.push_back({.diff = std::move(diff)});
    }
  }
  STET_TRY(read_whole_files(services, change, !change.patch.empty()));
  for (ChangedFile& file : change.files) {
    std::string_view reason = reason_to_withhold(file, change.attributes);
    if (reason.empty() && file.diff.unreadable) {
      reason = "too large or unreadable";
      change.unreadable.push_back(file.diff.path);
    }
    file.withheld = !reason.empty();
    if (file.withheld) change.skipped.push_back({file.diff.path, std::string(reason)});
  }
  std::ranges::stable_sort(change.skipped, {}, &Skipped::file);
  return {};
}

}  // namespace

std::vector<std::string> Change::paths() const {
  std::vector<std::string> names;
  for (const ChangedFile& file : files) {
    if (!file.withheld) names.push_back(file.diff.path);
  }
  return names;
}

Result<Texts> read_before(const Services& services, const Change& change, const std::vector<std::string>& paths) {
  auto texts = STET_TRY(read_tree(services, change, change.old_tree, paths));
  if (change.old_tree.kind != TreeKind::WorkTree) return texts;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (std::ranges::binary_search(change.touched, paths[i])) {
      texts[i] = before_patch(change.patch, paths[i], std::move(texts[i]));
    }
  }
  return texts;
}

Result<Texts> read_after(const Services& services, const Change& change, const std::vector<std::string>& paths) {
  return read_tree(services, change, change.new_tree, paths);
}

Result<Change> read_change(const Services& services, const Request& request, const Run& run) {
  Change change;
  Diffs diffs = STET_TRY(read_diffs(services, request, change, run));
  for (const git::FileDiff& diff : diffs) change.touched.insert(change.touched.end(), {diff.path, diff.old_path});
  std::ranges::sort(change.touched);
  auto rules = STET_TRY(read_before(services, change, {std::string(config::kWorkspaceFile), ".gitattributes"}));
  STET_TRY(adopt_base_config(services, rules[0].value_or(""), change, run));
  change.attributes = rules[1].value_or("");
  STET_TRY(add_files(services, std::move(diffs), change));
  return change;
}

Result<std::vector<ChangedFile>> changed_files(const Services& services, const Change& change, Diffs diffs) {
  Change other{.attributes = change.attributes,
               .config = change.config,
               .new_tree = change.new_tree,
               .repository = change.repository};
  STET_TRY(add_files(services, std::move(diffs), other));
  return std::move(other.files);
}

}  // namespace stet::review
