// Whether a Proposal covers its request. This goes by the result and by what was shown, and trusts no model.
#pragma once
#include <string>
#include <vector>

#include "infra/context/tree.h"
#include "jobs/edit/generate/brief.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

/// The request's files and its workspace, as they would be with these outcomes written.
[[nodiscard]] context::Tree tree_after(const Services& services, Request request,
                                       const std::vector<landing::FileOutcome>& outcomes);

/// For people: "35 of 146 lines of guide.md", for each file that was not shown whole. Empty if all were.
[[nodiscard]] std::string partly_seen(const Sources& sources, const Shown& shown);

/// For Outcome::unfinished: the text that the request covers and the model was not shown, and the remaining uses of a
/// name that the allowed changes take away. What the model saw and may have left rightly is only a notice.
[[nodiscard]] Result<std::vector<std::string>> left_undone(const Services& services, const Plan& plan,
                                                           const Sources& sources, const Shown& shown,
                                                           landing::Proposal& proposal, const Run& run);

}  // namespace stet::edit
