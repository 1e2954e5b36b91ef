// The two steps of a review. Between them a front end may show what would be sent, or ask the planner's questions.
#pragma once
#include <string>
#include <vector>

#include "core/base/secrets.h"
#include "infra/context/gather.h"
#include "jobs/review/input/change.h"
#include "jobs/review/input/pieces.h"
#include "jobs/review/store/memory.h"

namespace stet::review {

/// All that the reviewers will see. The texts beside `change` are masked.
struct Plan {
  Change change;
  std::vector<Piece> pieces;
  std::vector<std::string> change_types;
  std::vector<context::Document> documents;
  std::string description;
  std::string instructions;
  SecretMask mask;
  Measures measures;
  Memory memory;
  bool verify = true;  ///< As in the Request.
  std::size_t samples = 1;

  /// All that is under review, of which `change` may have only the part that is new.
  [[nodiscard]] const std::vector<ChangedFile>& all_files() const {
    return memory.whole_branch ? *memory.whole_branch : change.files;
  }
};

/// Calls no model, unless `context.intelligentPruning` is on and the documents are over the budget.
[[nodiscard]] Result<Plan> plan_review(const Services& services, const Request& request, const Run& run);

/// Asks every reviewer at once, then places, merges, verifies and records what they find.
[[nodiscard]] Result<Review> run_review(const Services& services, const Plan& plan, const Run& run);

}  // namespace stet::review
