// Joins what several reviewers found, and ranks it. Pure.
#pragma once
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "jobs/review/finding.h"

namespace stet::config {
struct Merge;
}

namespace stet::review {

/// A Beta distribution over how often a reviewer is right. It starts even, and counts verdicts.
struct Prior {
  double alpha = 1;
  double beta = 1;
  [[nodiscard]] double precision() const { return alpha / (alpha + beta); }
};

/// By provider and category.
using Priors = std::map<std::pair<std::string, std::string>, Prior>;

struct Merged {
  std::vector<Finding> findings;  ///< Best first, without ids.
  std::size_t distinct = 0;       ///< How many the `simple` strategy would give.
  std::size_t outvoted = 0;       ///< Lone findings that `consensus` left out.
};

/// Each finding comes with its one Source. `panel` is how many reviewers answered, `builtin` aside. With fewer than
/// two there can be no consensus, so nothing is left out.
[[nodiscard]] Merged merge_findings(const std::vector<Finding>& findings, std::size_t panel, const Priors& priors,
                                    const config::Merge& settings);

}  // namespace stet::review
