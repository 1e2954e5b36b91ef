// From a plan and edits to a Proposal.
#pragma once
#include <string>

#include "jobs/edit/plan/plan.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

/// A typed directive that Stet cannot carry out by itself.
[[nodiscard]] bool needs_writing(const fence::Mark& mark);
/// The plan's fence, with no edits yet.
[[nodiscard]] landing::Intent intent_for(const Plan& plan);
[[nodiscard]] patch::Reader reader_for(const Services& services, const Plan& plan);
[[nodiscard]] landing::Proposal refused_as(const Plan& plan, patch::RefusalCode code, std::string message,
                                           std::string hint);
/// A directive that the edits pass over keeps its comment, so that the user's wish is not lost.
[[nodiscard]] Result<landing::Proposal> propose_keeping_undone(const Services& services, const Plan& plan,
                                                               landing::Intent intent);
/// For a model that finds nothing to change. Typed deletions are still made.
[[nodiscard]] Result<landing::Proposal> propose_no_edit(const Services& services, const Plan& plan);

}  // namespace stet::edit
