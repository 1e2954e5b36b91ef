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
};

/// Fails (Reply) unless there is a list of findings, each with a description: garbage must not read as approval.
/// A finding without an id is numbered.
[[nodiscard]] Result<Opinion> read_opinion(const json::value& reply, const std::string& provider);

}  // namespace stet::review
