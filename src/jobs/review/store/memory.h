// What earlier reviews and verdicts mean for this one.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "jobs/review/input/change.h"
#include "jobs/review/store/lessons.h"

namespace stet::review {

struct Memory {
  std::string branch;
  std::string series;  ///< Names the branch and its base, or the pull request. Empty for other targets.
  std::string setup;   ///< As in Review.
  std::vector<Judgement> judgements;
  std::vector<Lesson> lessons;  ///< Those that bear on the change.

  std::optional<Review> last;             ///< Of the series, with the verdicts as they are now.
  std::vector<git::FileDiff> since_last;  ///< From its commit to this one.
  /// All the files of the branch, if the Change has only what is new since the last review.
  std::optional<std::vector<ChangedFile>> whole_branch;
};

/// Needs no Change, so it can run while that is read. A store that fails must not cost a review, and gives nothing.
[[nodiscard]] Memory read_memory(const Services& services, const Request& request);
/// Drops what does not bear on `change`, and narrows that to what is new if the last review still holds for the rest.
[[nodiscard]] Result<Memory> apply_memory(const Services& services, const Request& request, Memory memory,
                                          Change& change);

}  // namespace stet::review
