#pragma once
#include <string>
#include <vector>

#include "jobs/review/input/plan.h"

namespace stet::review {
/// Writes review-PROVIDER-TIME.md for each model and review-merged-TIME.md, in a folder that has git ignore them.
/// Gives their paths from the root, the merged one last.
[[nodiscard]] Result<std::vector<std::string>> write_reports(const Services& services, const Plan& plan,
                                                             const Review& review);
}  // namespace stet::review
