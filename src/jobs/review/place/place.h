// Puts each finding where its quote is. What a reviewer says of line numbers only chooses among twins.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "infra/context/tree.h"
#include "jobs/review/input/plan.h"

namespace stet::review {

/// Takes findings as read_opinion() gives them, from a conversation with that `mask`. One that cannot be placed gets no
/// lines, and a reason.
void place_findings(const Plan& plan, const context::Tree& tree, const SecretMask& mask,
                    std::vector<Finding>& findings);

/// The whole lines that hold what a model quoted, as they are after the change. Nothing unless it is a true copy.
[[nodiscard]] std::optional<Evidence> find_evidence(const Plan& plan, const context::Tree& tree,
                                                    const Evidence& claimed);

/// Moves a finding of the branch's last review to where its lines are now. False if they have changed, or it is fixed.
[[nodiscard]] bool follow_finding(const Plan& plan, const context::Tree& tree, Finding& finding);

}  // namespace stet::review
