// One conversation with the main model, from the brief through its look-ups and repairs.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "infra/context/lookups.h"
#include "jobs/edit/generate/brief.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

struct Draft {
  std::string answer;                         ///< To a question, or what the model says it did.
  std::string question;                       ///< The model's own, in place of an edit.
  std::optional<landing::Proposal> proposal;  ///< Nothing for either kind of question.
  std::vector<std::string> replies;
  std::vector<std::string> unfinished;
  std::vector<context::Lookup> lookups;
  Shown shown;
  Spend spend;
};

/// A refused edit goes back to the model at most twice. `tree` is what it may look up, if anything.
[[nodiscard]] Result<Draft> draft_for(const Services& services, const Assignment& assignment,
                                      const std::optional<context::Tree>& tree, const Run& run);

}  // namespace stet::edit
