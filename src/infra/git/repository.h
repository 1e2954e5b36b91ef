// A repository, read through the `git` program. No setting of the user's changes what comes back.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/text/encoding.h"
#include "infra/git/file_diff.h"
#include "infra/system/run.h"

namespace stet::git {

/// One file that differs between two trees. An id is empty where the file is absent.
struct ChangedBlob {
  std::string path;
  std::string old_blob;
  std::string blob;
};

struct RefUpdate {
  std::string commit;
  std::string reason;  ///< "commit: Add x", "update by push".
};

/// Immutable, so safe to share between threads. Paths are relative to the root.
class Repository {
 public:
  /// Starts no process. Fails (Usage) unless `root` is in a git work tree. `encoding` is what `--encoding` says.
  [[nodiscard]] static Result<Repository> open(const std::filesystem::path& root, Run run = {},
                                               std::optional<Encoding> encoding = {});

  /// The id of a commit, or a NotFound error that suggests a similar branch.
  [[nodiscard]] Result<std::string> resolve(std::string_view ref) const;
  /// HEAD, or the empty tree before the first commit.
  [[nodiscard]] Result<std::string> head() const;
  /// The one that is checked out; empty if HEAD is detached.
  [[nodiscard]] std::string branch() const;
  /// The error says how to deepen a shallow clone.
  [[nodiscard]] Result<std::string> merge_base(std::string_view ref, std::string_view other) const;

  // Hunks are decoded text, also for UTF-16 files and those that .gitattributes hides. `base` and `head` are ids.
  [[nodiscard]] Result<std::vector<FileDiff>> diff_commits(const std::string& base, const std::string& head) const;
  [[nodiscard]] Result<std::vector<FileDiff>> diff_staged(const std::string& base) const;
  /// Untracked files count as added, unless they are ignored.
  [[nodiscard]] Result<std::vector<FileDiff>> diff_work_tree(const std::string& base) const;

  /// For each file of the work tree that has changed since its merge base with `ref`, the lines that are new.
  [[nodiscard]] Result<std::map<std::string, std::vector<LineRange>>> lines_changed_since(std::string_view ref) const;

  /// The files in the index, sorted.
  [[nodiscard]] Result<std::vector<std::string>> files() const;
  /// The regular files of a commit, sorted. An empty `commit` means the index, here and below.
  [[nodiscard]] Result<std::vector<std::string>> files_at(const std::string& commit) const;
  /// The paths whose file on disk may not be the commit's, sorted. Untracked files are not among them.
  [[nodiscard]] Result<std::vector<std::string>> differing_on_disk(const std::string& commit) const;
  /// The messages of the commits that `head` has and `base` lacks, merges aside: the last `most`, oldest first.
  [[nodiscard]] Result<std::vector<std::string>> messages(const std::string& base, const std::string& head,
                                                          std::size_t most) const;
  using Contents = std::vector<std::optional<std::string>>;
  /// The bytes of many objects at once. Gives nothing for one that is missing, is no file, or is over the size limit.
  [[nodiscard]] Result<Contents> read(const std::vector<std::string>& ids) const;
  /// The same by path, following symlinks that stay inside the commit.
  [[nodiscard]] Result<Contents> read_at(const std::string& commit, const std::vector<std::string>& paths) const;

  /// The bytes that a checkout would give an object at this path.
  [[nodiscard]] Result<std::string> read_filtered(const std::string& id, const std::string& path) const;
  enum class Filters { Off, On };
  /// The ids that these regular files would have. Nothing is stored.
  [[nodiscard]] Result<std::vector<std::string>> ids_of(const std::vector<std::string>& paths, Filters filters) const;

  // These read no file's text, see no renames, and leave out submodules.
  [[nodiscard]] Result<std::vector<ChangedBlob>> blobs_changed(const std::string& base, const std::string& head) const;
  [[nodiscard]] Result<std::vector<ChangedBlob>> blobs_staged(const std::string& base) const;
  /// The files of the work tree that may differ from `base`, untracked ones too. `blob` means nothing.
  [[nodiscard]] Result<std::vector<ChangedBlob>> blobs_touched(const std::string& base) const;
  /// What `commits`, and with `ancestors` all before them, did to these paths, the latest first.
  [[nodiscard]] Result<std::vector<ChangedBlob>> blobs_in_log(const std::vector<std::string>& commits,
                                                              const std::vector<std::string>& paths,
                                                              bool ancestors) const;

  /// The folder that holds this work tree's HEAD and index.
  [[nodiscard]] Result<std::filesystem::path> own_folder() const;
  [[nodiscard]] Result<std::vector<std::string>> unmerged_files() const;
  /// The commits that any ref, stash or reflog points to. Every other commit lies before one of them.
  [[nodiscard]] Result<std::vector<std::string>> tips() const;
  /// The latest commits at or before `head` that are at or before one of `tips`.
  [[nodiscard]] Result<std::vector<std::string>> latest_among(const std::string& head,
                                                              const std::vector<std::string>& tips) const;
  /// `refs` is "HEAD" or "--remotes".
  [[nodiscard]] Result<std::vector<RefUpdate>> reflog(const std::string& refs) const;

  [[nodiscard]] std::optional<std::string> remote_url(std::string_view remote) const;
  [[nodiscard]] Result<> fetch(std::string_view remote, const std::vector<std::string>& refs) const;

 private:
  Repository(std::filesystem::path root, Run run, std::optional<Encoding> encoding)
      : root_(std::move(root)), run_(std::move(run)), encoding_(std::move(encoding)) {}
  /// What the command printed. Any exit code but 0 is an error.
  [[nodiscard]] Result<std::string> git(std::vector<std::string> arguments, std::string_view input = {}) const;
  [[nodiscard]] Result<std::vector<FileDiff>> diff(std::vector<std::string> arguments, bool of_work_tree) const;
  [[nodiscard]] Result<std::vector<ChangedBlob>> raw_diff(std::vector<std::string> arguments,
                                                          std::string_view input = {}) const;
  [[nodiscard]] Result<> decode_hunks(std::vector<FileDiff>& files, bool of_work_tree) const;

  std::filesystem::path root_;
  Run run_;
  std::optional<Encoding> encoding_;
};

/// "github.com/owner/name" for any spelling of a remote's URL, without its user name or password.
[[nodiscard]] std::string remote_name_of(std::string_view url);

}  // namespace stet::git
