// Code review by a panel. plan.h has the two steps of review_changes() apart.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/text/snapshot.h"
#include "jobs/review/finding.h"
#include "jobs/services.h"

namespace stet::review {

inline constexpr std::size_t kMostSamples = 10;

struct Request {
  enum class Target {
    Uncommitted,  ///< The work tree against HEAD, with untracked files.
    Staged,
    Branch,  ///< HEAD against its merge base with `base`.
    Diff,
    PullRequest,
  };
  Target target = Target::Uncommitted;
  std::string base;        ///< For Branch.
  std::string diff;        ///< For Diff: its text.
  std::size_t pull = 0;    ///< For PullRequest.
  std::string repository;  ///< For PullRequest: "owner/name". By default, the one that this is a clone of.
  std::string instructions;
  std::vector<Snapshot> context_files;
  bool architecture = true;
  bool auto_context = true;  ///< Docs by change type, related tests and search hits.
  bool verify = true;        ///< A second pass tries to refute each finding.
  std::size_t samples = 1;   ///< How many reviewers each provider gives, up to kMostSamples.
  bool full = false;         ///< Sends all of a branch, also what was reviewed before.
};

/// Plans, runs and records a review, and writes no file. A reviewer's failure is no Error, and nor is a stop once some
/// reviewer has answered: see Review::failures().
[[nodiscard]] Result<Review> review_changes(const Services& services, const Request& request, const Run& run);

}  // namespace stet::review
