// The second step of an edit: the main model's reply, or builtin's, as a Proposal. Nothing is written.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "infra/system/run.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/landing/landing.h"
#include "jobs/services.h"

namespace stet::edit {

struct Outcome {
  Plan plan;  ///< With the main model's question, if it asked one in place of an edit.
  /// To a question; it has already gone to the Run as Text events. For an edit, what the model says it did.
  std::string answer;
  /// Nothing for a question, or for a Plan with questions. It is refused if the model's last try was.
  std::optional<landing::Proposal> proposal;
  std::vector<std::string> replies;  ///< The main model's own words, one for each try.
  /// What of the request the Proposal does not cover, for people. With any, the edit must not pass for done.
  std::vector<std::string> unfinished;
  std::vector<std::string> looked_at;  ///< By the planner, then by the main model.

  /// The first file once the changes inside the fence are made; as it was, if there are none.
  [[nodiscard]] std::string text_after() const;
};

/// A refused edit goes back to the model at most twice. With no model, a request that is not literal fails (Config).
[[nodiscard]] Result<Outcome> generate(const Services& services, Plan plan, const Run& run);
/// Both steps, for a caller that has no one to ask in between.
[[nodiscard]] Result<Outcome> plan_and_generate(const Services& services, Request request, const Run& run);

}  // namespace stet::edit
