#pragma once
#include <string>

#include "jobs/review/input/plan.h"

namespace stet::review {
/// The small model's account of what several reviewers found, or else their own words. Either way it ends by saying
/// where the reviewers agree and where they do not.
[[nodiscard]] std::string summary_of(const Services& services, const Plan& plan, const Review& review, const Run& run);
}  // namespace stet::review
