// Reads what a reviewer said.
#pragma once
#include <string>
#include <vector>

#include "core/base/json.h"
#include "jobs/review/finding.h"

namespace stet::review {

struct Opinion {
  std::string provider;
  std::string summary;
  /// Each with its one Source. Quotes and replacements are as written, and lines are only what was claimed.
  std::vector<Finding> findings;
  std::vector<std::string> resolved;  ///< The ids of earlier findings that it says are fixed.
};

/// Fails (Reply) unless there is a list of findings, each with a description: garbage must not read as approval.
/// A finding without an id is numbered.
[[nodiscard]] Result<Opinion> read_opinion(const json::value& reply, const std::string& provider);

struct Ruling {
  std::size_t number = 0;  ///< Of the finding, from 1.
  Verification claimed;    ///< Its evidence is as written, and not yet found.
};
/// What the second pass said. Fails (Reply) unless there is a list of verdicts.
[[nodiscard]] Result<std::vector<Ruling>> read_rulings(const json::value& reply);

}  // namespace stet::review
