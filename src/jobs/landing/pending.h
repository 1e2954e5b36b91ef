// Work that waits between two requests. It is kept in Records for a day, so any server can take the next step.
#pragma once
#include <string>
#include <string_view>

#include "core/base/json.h"
#include "jobs/landing/commit.h"

namespace stet::landing {

/// `step` says what it is, such as "plan". Gives its id.
[[nodiscard]] Result<std::string> keep_step(const Services& services, std::string_view step, json::value body);
/// NotFound if it has expired, or belongs to another workspace.
[[nodiscard]] Result<json::value> kept_step(const Services& services, std::string_view step, std::string_view id);

struct PendingProposal {
  std::string id;
  Proposal proposal;
  std::string summary;  ///< For the history.
  std::string plan_id;  ///< Empty unless it came from an edit.
};
BOOST_DESCRIBE_STRUCT(PendingProposal, (), (proposal, summary, plan_id))

/// Gives it back with its id. Refused if it touches a file that clients may not see.
[[nodiscard]] Result<PendingProposal> keep_proposal(const Services& services, PendingProposal pending);
[[nodiscard]] Result<PendingProposal> pending_proposal(const Services& services, std::string_view id);
/// Commits it at most once, however often it is asked. With nothing accepted, only discards it.
[[nodiscard]] Result<Landed> commit_pending(const Services& services, const PendingProposal& pending,
                                            const Accepted& accepted);

}  // namespace stet::landing
