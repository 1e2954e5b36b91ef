// What is under review, read from wherever the request points.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "infra/config/config.h"
#include "infra/git/repository.h"
#include "infra/github/client.h"
#include "jobs/review/request.h"

namespace stet::review {

struct ChangedFile {
  git::FileDiff diff;
  /// The whole file on each side, where it is at hand and agrees with the hunks.
  std::optional<std::string> before;
  std::optional<std::string> after;
  bool withheld = false;  ///< Skipped for the models, but not for the built-in checks.
};

struct Change {
  std::string title;
  std::string base;  ///< Commit ids; empty where there is none.
  std::string head;
  std::string base_ref;  ///< The same for people: "main".
  std::string target_ref;
  std::string description;  ///< What a pull request says for itself.
  std::vector<ChangedFile> files;
  std::vector<Skipped> skipped;
  /// Every path that the change touches, skipped ones and old names too. Sorted.
  std::vector<std::string> touched;
  std::vector<std::string> unreadable;  ///< These need a review, and cannot get one.
  std::string attributes;               ///< The base's .gitattributes.
  config::Config config;                ///< With the base's stet.yaml.

  /// Where a version of the project's files is read.
  struct Tree {
    enum class Kind { WorkTree, Git, GitHub, None };
    Kind kind = Kind::None;
    std::string commit;  ///< For Git, empty means the index.
  };
  Tree old_tree;
  Tree new_tree;
  std::vector<git::FileDiff> patch;  ///< As it was given, if the change is one.
  std::optional<git::Repository> repository;
  std::optional<github::Client> github;

  /// Of the files that the models see.
  [[nodiscard]] std::vector<std::string> paths() const;
};

[[nodiscard]] Result<Change> read_change(const Services& services, const Request& request, const Run& run);
/// Other diffs that end where `change` does, read and skipped as its own are.
[[nodiscard]] Result<std::vector<ChangedFile>> changed_files(const Services& services, const Change& change,
                                                             std::vector<git::FileDiff> diffs);

using Texts = std::vector<std::optional<std::string>>;
/// Decoded files as they were before the change, so that it cannot rewrite its own review. Nothing for one that is
/// missing or binary.
[[nodiscard]] Result<Texts> read_before(const Services& services, const Change& change,
                                        const std::vector<std::string>& paths);
[[nodiscard]] Result<Texts> read_after(const Services& services, const Change& change,
                                       const std::vector<std::string>& paths);

}  // namespace stet::review
