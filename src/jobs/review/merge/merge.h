// Joins what several reviewers found, and ranks it. Pure.
#pragma once
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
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

using FindingPair = std::pair<const Finding*, const Finding*>;
/// Says of each pair whether its two findings are the same problem; or gives nothing, and leaves that to the rules.
using Referee = std::function<std::optional<std::vector<bool>>(const std::vector<FindingPair>&)>;

/// Each finding comes with its one Source. `panel` is how many reviewers answered, `builtin` aside. With fewer than
/// two there can be no consensus, so nothing is left out. `referee`, if any, gets the pairs that are in doubt.
[[nodiscard]] Merged merge_findings(const std::vector<Finding>& findings, std::size_t panel, const Priors& priors,
                                    const config::Merge& settings, const Referee& referee);

}  // namespace stet::review
