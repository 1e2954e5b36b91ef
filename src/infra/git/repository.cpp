#include "infra/git/repository.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"
#include "infra/system/declared_encoding.h"
#include "infra/system/files.h"
#include "infra/system/process.h"
#include "infra/system/work_tree.h"

namespace stet::git {
namespace {

std::vector<std::string> split_listing(std::string_view output, char separator) {
  std::vector<std::string> names;
  for (const std::string_view name : split(output, separator)) {
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

bool needs_decoding(const FileDiff& file) {
  return file.binary || notebook::is_notebook_name(file.path) || std::ranges::any_of(file.hunks, [](const Hunk& hunk) {
           return std::ranges::any_of(hunk.lines, [](const HunkLine& line) { return !is_plain_utf8(line.text); });
         });
}

/// Makes the hunks anew from the decoded text, or marks the file as binary or unreadable.
void diff_decoded(FileDiff& file, std::optional<std::string> before, std::optional<std::string> after,
                  const fs::path& root, const std::optional<Encoding>& named) {
  file.hunks.clear();
  file.unreadable = !before || !after;
  if (file.unreadable) return;
  const auto new_text = snapshot_of_copy(root / file.path, *std::move(after), named);
  // Two guesses that differ would show every line outside ASCII as changed.
  const bool is_guess = new_text && new_text->storage.encoding.basis == Encoding::Basis::Guessed;
  const auto old_text =
      snapshot_of_copy(root / file.old_path, *std::move(before), is_guess ? new_text->storage.encoding : named);
  file.binary = !new_text || (!old_text && file.status == FileDiff::Status::Deleted);
  if (file.binary) return;
  if (old_text && !old_text->text.empty()) {
    file.hunks = hunks_of(old_text->text, LineIndex(old_text->text), diff_lines(old_text->text, new_text->text));
  } else if (const auto lines = lines_of(new_text->text); !lines.empty()) {
    Hunk& hunk = file.hunks.emplace_back(Hunk{.new_start = 1, .new_count = lines.size()});
    for (const std::string_view line : lines) hunk.lines.push_back({HunkLine::Kind::Added, std::string(line)});
  }
}

std::optional<std::string> bytes_on_disk(const fs::path& path) {
  auto bytes = read_bytes(path);
  return bytes ? std::optional(*std::move(bytes)) : std::nullopt;
}

FileDiff untracked_file(const fs::path& root, std::string path, const std::optional<Encoding>& named) {
  const bool is_repository = path.ends_with('/');
  if (is_repository) path.pop_back();
  FileDiff file{.status = FileDiff::Status::Added, .path = path, .old_path = path, .mode = "100644"};
  std::error_code ignored;
  if (is_repository) {
    file.mode = "160000";
  } else if (fs::is_symlink(root / path, ignored)) {
    file.mode = "120000";
    diff_decoded(file, "", fs::read_symlink(root / path, ignored).string(), root, named);
  } else {
    diff_decoded(file, "", bytes_on_disk(root / path), root, named);
  }
  return file;
}

/// Consumes one answer of `git cat-file --batch-check`, and gives the id and size if it is a file.
std::optional<std::pair<std::string, std::size_t>> take_blob_entry(std::string_view& output) {
  const auto words = split(output.substr(0, output.find('\n')), ' ');
  output.remove_prefix(std::min(output.find('\n'), output.size() - 1) + 1);
  const auto size = parse_count(words.back());
  // A link that leads nowhere is answered with "dangling SIZE" and the like, and then its name.
  if (size && words.size() == 2) output.remove_prefix(std::min(*size + 1, output.size()));
  if (!size || words.size() != 3 || words[1] != "blob") return std::nullopt;
  return std::pair(std::string(words[0]), *size);
}

}  // namespace

Result<Repository> Repository::open(const fs::path& root, Run run, std::optional<Encoding> encoding) {
  std::error_code ignored;
  for (fs::path around = fs::absolute(root, ignored);; around = around.parent_path()) {
    if (is_work_tree_top(around)) return Repository(root, std::move(run), std::move(encoding));
    if (!around.has_relative_path()) break;
  }
  return fail(ErrorKind::Usage, fmt::format("{} is not in a git repository", root.string()),
              "Run this inside one. To review a patch, use `stet review diff FILE`.");
}

Result<std::string> Repository::git(std::vector<std::string> arguments, std::string_view input) const {
  const std::string command = arguments.front();
  arguments.insert(arguments.begin(),
                   {"git", "-C", root_, "-c", "diff.suppressBlankEmpty=false", "-c", "core.quotePath=true", "-c",
                    "core.fsmonitor=false", "-c", "log.diffMerges=separate"});
  auto done = STET_TRY(run_process({.arguments = std::move(arguments),
                                    .variables = {"GIT_DIFF_OPTS", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"},
                                    .input = input},
                                   run_));
  if (done.exit_code == 0) return std::move(done.output);
  // With --quiet, and from merge-base, a silent failure is the answer "no".
  return fail(is_blank(done.errors) ? ErrorKind::NotFound : ErrorKind::Io,
              fmt::format("git {} failed: {}", command, shortened(trim(done.errors), 600)));
}

Result<std::string> Repository::resolve(std::string_view ref) const {
  const auto id = git({"rev-parse", "--verify", "--quiet", "--end-of-options", std::string(ref) + "^{commit}"});
  if (id && !id->starts_with('^')) return std::string(trim(*id));
  if (!id && id.error().kind != ErrorKind::NotFound) return id;
  const auto refs = split_listing(STET_TRY(git({"for-each-ref", "--format=%(refname:short)"})), '\n');
  const std::string remote = "origin/" + std::string(ref);
  const auto near = std::ranges::count(refs, remote) > 0 ? std::vector{remote} : nearest_names(ref, refs);
  return fail(ErrorKind::NotFound, fmt::format("there is no branch or commit named {}", ref),
              near.empty() ? "Check the name, or fetch it (`fetch-depth: 0` in GitHub Actions)."
                           : fmt::format("Did you mean {}?", near.front()));
}

Result<std::string> Repository::head() const {
  auto id = git({"rev-parse", "--verify", "--quiet", "HEAD"});
  if (!id && id.error().kind == ErrorKind::NotFound) id = git({"hash-object", "-t", "tree", "--stdin"});
  return std::string(trim(STET_TRY(std::move(id))));
}

std::string Repository::branch() const {
  return std::string(trim(git({"symbolic-ref", "--quiet", "--short", "HEAD"}).value_or("")));
}

Result<std::string> Repository::merge_base(std::string_view ref, std::string_view other) const {
  const auto base = git({"merge-base", "--end-of-options", std::string(ref), std::string(other)});
  if (base) return std::string(trim(*base));
  STET_TRY(resolve(ref));
  STET_TRY(resolve(other));
  if (base.error().kind != ErrorKind::NotFound) return base;
  const bool shallow = trim(STET_TRY(git({"rev-parse", "--is-shallow-repository"}))) == "true";
  return fail(ErrorKind::Usage,
              fmt::format("{} and {} have no commit in common{}", ref, other, shallow ? " in this shallow clone" : ""),
              shallow ? "Run `git fetch --unshallow`, or set `fetch-depth: 0` in GitHub Actions."
                      : "Name a branch that this one was made from.");
}

Result<std::vector<FileDiff>> Repository::diff(std::vector<std::string> arguments, bool of_work_tree) const {
  arguments.insert(arguments.begin() + 1, {"-p", "-M", "-l5000", "-U3", "--indent-heuristic", "--full-index",
                                           "--relative", "--no-color", "--no-ext-diff", "--no-textconv",
                                           "--ignore-submodules=dirty", "--src-prefix=a/", "--dst-prefix=b/"});
  arguments.emplace_back("--");
  const std::string text = STET_TRY(git(std::move(arguments)));
  if (text.starts_with("* Unmerged path") || text.contains("\n* Unmerged path")) {
    return fail(ErrorKind::Usage, "some files have unresolved merge conflicts",
                "Resolve them and `git add` them first.");
  }
  auto files = STET_TRY(parse_diff(text));
  STET_TRY(decode_hunks(files, of_work_tree));
  return files;
}

Result<> Repository::decode_hunks(std::vector<FileDiff>& files, bool of_work_tree) const {
  constexpr std::size_t kFilesAtOnce = 16;  // Most are images and the like: hold few of them in memory.
  std::vector<FileDiff*> pending;
  for (FileDiff& file : files) {
    if (needs_decoding(file)) pending.push_back(&file);
  }
  for (std::size_t from = 0; from < pending.size(); from += kFilesAtOnce) {
    const auto some = std::span(pending).subspan(from, std::min(kFilesAtOnce, pending.size() - from));
    std::vector<std::string> ids;
    for (const FileDiff* file : some) ids.insert(ids.end(), {file->old_blob, of_work_tree ? "" : file->blob});
    auto contents = STET_TRY(read(ids));
    for (std::size_t i = 0; i < some.size(); ++i) {
      FileDiff& file = *some[i];
      auto& before = contents[2 * i];
      auto& after = contents[2 * i + 1];
      if (file.status == FileDiff::Status::Added) before = "";
      if (file.status == FileDiff::Status::Deleted) {
        after = "";
      } else if (of_work_tree && !file.is_symlink()) {
        after = bytes_on_disk(root_ / file.path);
      }
      diff_decoded(file, std::move(before), std::move(after), root_, encoding_);
    }
  }
  return {};
}

Result<std::vector<FileDiff>> Repository::diff_commits(const std::string& base, const std::string& head) const {
  return diff({"diff-tree", "-r", base, head}, false);
}

Result<std::vector<FileDiff>> Repository::diff_staged(const std::string& base) const {
  return diff({"diff-index", "--cached", "--ita-invisible-in-index", base}, false);
}

Result<std::vector<FileDiff>> Repository::diff_work_tree(const std::string& base) const {
  auto files = STET_TRY(diff({"diff-index", base}, true));
  for (std::string& path : split_listing(STET_TRY(git({"ls-files", "-z", "--others", "--exclude-standard"})), '\0')) {
    STET_TRY(run_.check());
    files.push_back(untracked_file(root_, std::move(path), encoding_));
  }
  std::ranges::stable_sort(files, {}, &FileDiff::path);
  return files;
}

Result<std::map<std::string, std::vector<LineRange>>> Repository::lines_changed_since(std::string_view ref) const {
  const std::string base = STET_TRY(ref == "HEAD" ? head() : merge_base(ref, "HEAD"));
  std::map<std::string, std::vector<LineRange>> changed;
  for (const FileDiff& file : STET_TRY(diff_work_tree(base))) {
    if (file.status != FileDiff::Status::Deleted) changed[file.path] = added_lines(file);
  }
  return changed;
}

Result<std::vector<std::string>> Repository::files() const {
  return split_listing(STET_TRY(git({"ls-files", "-z"})), '\0');
}

Result<std::vector<std::string>> Repository::files_at(const std::string& commit) const {
  const std::string listing =
      STET_TRY(commit.empty() ? git({"ls-files", "-z", "--stage"}) : git({"ls-tree", "-rz", commit}));
  std::vector<std::string> names;
  for (const std::string_view entry : split(listing, '\0')) {
    if (entry.starts_with("100")) names.emplace_back(entry.substr(entry.find('\t') + 1));
  }
  names.erase(std::unique(names.begin(), names.end()), names.end());  // A conflict has an entry for each side.
  return names;
}

Result<std::vector<std::string>> Repository::differing_on_disk(const std::string& commit) const {
  std::vector<std::string> arguments{commit.empty() ? "diff-files" : "diff-index",
                                     "-z",
                                     "--name-only",
                                     "--relative",
                                     "--no-renames",
                                     "--ignore-submodules"};
  if (!commit.empty()) arguments.insert(arguments.end(), {commit, "--"});
  auto names = split_listing(STET_TRY(git(std::move(arguments))), '\0');
  std::ranges::sort(names);
  return names;
}

Result<std::vector<std::string>> Repository::messages(const std::string& base, const std::string& head,
                                                      std::size_t most) const {
  const std::string listing =
      STET_TRY(git({"rev-list", "--no-merges", "--reverse", "--encoding=UTF-8", "--format=%B%x00",
                    fmt::format("--max-count={}", most), head, "^" + base, "--"}));
  std::vector<std::string> messages;
  for (const std::string_view entry : split(listing, '\0')) {
    // Each follows a line that names its commit.
    const std::string_view named = trim(entry);
    if (named.contains('\n')) messages.emplace_back(named.substr(named.find('\n') + 1));
  }
  return messages;
}

Result<Repository::Contents> Repository::read(const std::vector<std::string>& ids) const {
  Contents contents(ids.size());
  if (ids.empty()) return contents;
  std::string questions;
  for (const std::string& id : ids) questions += (id.contains('\n') ? "" : id) + '\n';
  const std::string listing = STET_TRY(git({"cat-file", "--batch-check", "--follow-symlinks"}, questions));
  std::string_view entries = listing;
  for (std::size_t next = 0; next < ids.size() && !entries.empty();) {
    std::vector<std::size_t> wanted;
    questions.clear();
    for (std::size_t total = 0; next < ids.size() && total < limits::kFileBytes; ++next) {
      const auto entry = take_blob_entry(entries);
      if (!entry || entry->second > limits::kFileBytes) continue;
      wanted.push_back(next);
      questions += entry->first + '\n';
      total += entry->second;
    }
    if (wanted.empty()) break;
    const std::string answers = STET_TRY(git({"cat-file", "--batch", "--buffer"}, questions));
    std::string_view rest = answers;
    for (const std::size_t index : wanted) {
      const auto entry = take_blob_entry(rest);
      if (!entry) continue;
      contents[index] = rest.substr(0, entry->second);
      rest.remove_prefix(std::min(entry->second + 1, rest.size()));
    }
  }
  return contents;
}

Result<Repository::Contents> Repository::read_at(const std::string& commit,
                                                 const std::vector<std::string>& paths) const {
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    // git would stop at a path that leaves the repository.
    const bool inside = !path.starts_with('/') && std::ranges::count(split(path, '/'), "..") == 0;
    names.push_back(inside ? commit + ":./" + path : "");
  }
  return read(names);
}

Result<std::string> Repository::read_filtered(const std::string& id, const std::string& path) const {
  return git({"cat-file", "--filters", "--path=" + path, id});
}

Result<std::vector<std::string>> Repository::ids_of(const std::vector<std::string>& paths, Filters filters) const {
  if (paths.empty()) return paths;
  std::string quoted;
  for (const std::string& path : paths) {
    quoted += '"' + replace_all(replace_all(replace_all(path, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") + "\"\n";
  }
  return split_listing(
      STET_TRY(git({"hash-object", "--stdin-paths", filters == Filters::On ? "--filters" : "--no-filters"}, quoted)),
      '\n');
}

Result<std::vector<ChangedBlob>> Repository::raw_diff(std::vector<std::string> arguments,
                                                      std::string_view input) const {
  arguments.insert(arguments.begin() + 1,
                   {"--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules"});
  const std::vector<std::string> fields = split_listing(STET_TRY(git(std::move(arguments), input)), '\0');
  const auto id_in = [](std::string_view id) {
    return std::string(id.find_first_not_of('0') == std::string_view::npos ? "" : id);
  };
  std::vector<ChangedBlob> changed;
  // ":OLD_MODE MODE OLD_BLOB BLOB STATUS", and then the path.
  for (std::size_t i = 0; i + 1 < fields.size(); ++i) {
    const auto words = split(trim(fields[i]), ' ');
    if (words.size() == 5) changed.push_back({fields[++i], id_in(words[2]), id_in(words[3])});
  }
  return changed;
}

Result<std::vector<ChangedBlob>> Repository::blobs_changed(const std::string& base, const std::string& head) const {
  return raw_diff({"diff-tree", "-r", base, head, "--"});
}

Result<std::vector<ChangedBlob>> Repository::blobs_staged(const std::string& base) const {
  return raw_diff({"diff-index", "--cached", "--ita-invisible-in-index", base, "--"});
}

Result<std::vector<ChangedBlob>> Repository::blobs_touched(const std::string& base) const {
  auto changed = STET_TRY(raw_diff({"diff-index", base, "--"}));
  std::set<std::string> seen;
  for (const ChangedBlob& file : changed) seen.insert(file.path);
  for (std::string& path : split_listing(STET_TRY(git({"ls-files", "-z", "--others", "--exclude-standard"})), '\0')) {
    if (!path.ends_with('/') && !seen.contains(path)) changed.push_back({std::move(path)});
  }
  return changed;
}

Result<std::vector<ChangedBlob>> Repository::blobs_in_log(const std::vector<std::string>& commits,
                                                          const std::vector<std::string>& paths, bool ancestors) const {
  if (commits.empty()) return std::vector<ChangedBlob>();
  std::string input = join(commits, "\n") + "\n--\n";
  for (const std::string& path : paths) {
    if (!path.contains('\n')) input += ":(literal)" + path + '\n';
  }
  return raw_diff({"log", "--format=", "--no-show-signature", "--no-follow", "--root", "-m", "--full-history",
                   ancestors ? "--do-walk" : "--no-walk", "--ignore-missing", "--stdin"},
                  input);
}

Result<fs::path> Repository::own_folder() const {
  return fs::path(without_ending(STET_TRY(git({"rev-parse", "--absolute-git-dir"}))));
}

Result<std::vector<std::string>> Repository::unmerged_files() const {
  auto names = split_listing(STET_TRY(git({"ls-files", "-z", "--unmerged"})), '\0');
  for (std::string& name : names) name.erase(0, name.find('\t') + 1);
  return names;
}

Result<std::vector<std::string>> Repository::tips() const {
  return split_listing(STET_TRY(git({"rev-list", "--no-walk=unsorted", "--ignore-missing", "--all", "--reflog"})),
                       '\n');
}

Result<std::vector<std::string>> Repository::latest_among(const std::string& head,
                                                          const std::vector<std::string>& tips) const {
  std::string input = head + '\n';
  for (const std::string& tip : tips) input += '^' + tip + '\n';
  auto commits = split_listing(STET_TRY(git({"rev-list", "--boundary", "--ignore-missing", "--stdin"}, input)), '\n');
  if (commits.empty()) return std::vector{head};
  std::erase_if(commits, [](const std::string& commit) { return !commit.starts_with('-'); });
  for (std::string& commit : commits) commit.erase(0, 1);
  return commits;
}

Result<std::vector<RefUpdate>> Repository::reflog(const std::string& refs) const {
  std::vector<RefUpdate> updates;
  for (const std::string& line : split_listing(
           STET_TRY(git({"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", refs, "--"})), '\n')) {
    const std::size_t space = line.find(' ');
    updates.push_back({line.substr(0, space), line.substr(space + 1)});
  }
  return updates;
}

std::optional<std::string> Repository::remote_url(std::string_view remote) const {
  const auto url = git({"config", "--get", fmt::format("remote.{}.url", remote)});
  return url ? std::optional(std::string(trim(*url))) : std::nullopt;
}

Result<> Repository::fetch(std::string_view remote, const std::vector<std::string>& refs) const {
  std::vector<std::string> arguments{"fetch",
                                     "--quiet",
                                     "--no-tags",
                                     "--no-write-fetch-head",
                                     "--no-recurse-submodules",
                                     "--end-of-options",
                                     std::string(remote)};
  arguments.insert(arguments.end(), refs.begin(), refs.end());
  STET_TRY(git(std::move(arguments)));
  return {};
}

std::string remote_name_of(std::string_view url) {
  const std::size_t scheme = url.find("://");
  if (scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  url.remove_prefix(url.substr(0, url.find('/')).rfind('@') + 1);
  while (url.ends_with('/')) url.remove_suffix(1);
  if (url.ends_with(".git")) url.remove_suffix(4);
  const std::string_view host = url.substr(0, url.find_first_of(":/"));
  const std::size_t path = url.find(scheme == std::string_view::npos && url.contains(':') ? ':' : '/');
  return path == std::string_view::npos ? std::string(url) : to_lower(host) + '/' + std::string(url.substr(path + 1));
}

}  // namespace stet::git
