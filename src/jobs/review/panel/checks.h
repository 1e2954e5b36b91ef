#pragma once
#include <vector>

#include "jobs/review/input/change.h"

namespace stet::review {
/// What the `builtin` reviewer is sure of on added lines: secrets, conflict markers, comments that stand for code left
/// out, and new syntax errors. The findings come placed.
[[nodiscard]] std::vector<Finding> builtin_findings(const std::vector<ChangedFile>& files);
}  // namespace stet::review
