// Asks all the reviewers at once.
#pragma once
#include <string>
#include <vector>

#include "infra/context/tree.h"
#include "jobs/review/panel/prompt.h"

namespace stet::review {

struct Answer {
  ReviewerResult result;
  std::vector<Finding> findings;
  std::vector<std::string> resolved;  ///< As in Opinion.
  std::vector<Pieces> reviewed;
};

/// One for each assignment, in order. A request that overflows the model's window or its reply is split and sent again.
[[nodiscard]] std::vector<Answer> ask_panel(const Plan& plan, const context::Tree& tree,
                                            const std::vector<Assignment>& assignments, const Run& run);

}  // namespace stet::review
