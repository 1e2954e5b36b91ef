// A project's files as one job sees them.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/text/snapshot.h"
#include "infra/context/search.h"
#include "infra/system/run.h"

namespace stet::git {
class Repository;
}

namespace stet::context {

/// For each of some words, the sorted names of the files that have it as a whole word.
using FilesByWord = std::vector<std::vector<std::string>>;

/// It holds the job's own snapshots, and those files of the workspace that search covers. A snapshot stands in for the
/// file of its name, and hides it if it does not exist. Making one reads nothing, and copying one is cheap. Safe to
/// share between threads. What the Corpus refers to must outlive it.
class Tree {
 public:
  [[nodiscard]] static Tree of_work_tree(const Corpus& corpus, std::vector<Snapshot> own = {});
  /// An empty `commit` means the index.
  [[nodiscard]] static Tree of_revision(const Corpus& corpus, const git::Repository& repository, std::string commit,
                                        std::vector<Snapshot> own = {});
  /// With no workspace, as for a stored document.
  [[nodiscard]] static Tree of_snapshots(std::vector<Snapshot> own);

  /// Lists the files now, and not when they are first needed, which is when a failure shows.
  void list_ahead() const;
  /// Sorted.
  [[nodiscard]] Result<std::vector<std::string>> names() const;
  /// Not masked. A file that is missing or left out is a NotFound error that suggests a similar name.
  [[nodiscard]] Result<Snapshot> read(std::string_view path) const;
  /// Those of `names`, which come from this tree, that can be read as text.
  [[nodiscard]] Result<std::vector<Snapshot>> read_all(const std::vector<std::string>& names) const;
  /// Reads every file, unless `is_enough` says so of what has been found. A revision's lists are then only likely.
  [[nodiscard]] Result<FilesByWord> files_with(const std::vector<std::string>& words, const Run& run,
                                               const std::function<bool(const FilesByWord&)>& is_enough = {}) const;
  [[nodiscard]] Result<std::vector<Hit>> search(const Query& query, const Run& run) const;

 private:
  class State;
  explicit Tree(std::shared_ptr<State> state) : state_(std::move(state)) {}
  std::shared_ptr<State> state_;
};

}  // namespace stet::context
