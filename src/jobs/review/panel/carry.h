#pragma once
#include <vector>

#include "jobs/review/panel/panel.h"

namespace stet::review {
/// Adds to `findings` those of the branch's last review that still stand, marks as open those that were found again,
/// and puts the rest in `review.resolved`.
void carry_over(const Plan& plan, const context::Tree& tree, const std::vector<Answer>& answers,
                std::vector<Finding>& findings, Review& review);
}  // namespace stet::review
