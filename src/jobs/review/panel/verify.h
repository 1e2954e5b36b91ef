// The second pass: a model tries to refute each finding, and Stet looks for what it quotes.
#pragma once
#include <vector>

#include "jobs/review/panel/panel.h"

namespace stet::review {
/// Gives a Verification to each finding of a model that got a verdict. `answers` go with `panel`. A failure only warns.
void verify_findings(const Plan& plan, const context::Tree& tree, const std::vector<Assignment>& panel,
                     const std::vector<Answer>& answers, std::vector<Finding>& findings, const Run& run);
}  // namespace stet::review
