// Puts each finding where its quote is. What a reviewer says of line numbers only chooses among twins.
#pragma once
#include <vector>

#include "jobs/review/input/plan.h"

namespace stet::review {
/// Takes findings as read_opinion() gives them. One that cannot be placed gets no lines, and a reason.
void place_findings(const Plan& plan, std::vector<Finding>& findings);
}  // namespace stet::review
