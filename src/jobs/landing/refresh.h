// Carrying a Proposal over to files that have changed since it was made.
#pragma once
#include <vector>

#include "jobs/landing/proposal.h"
#include "jobs/services.h"

namespace stet::landing {

struct Refreshed {
  Proposal proposal;
  Accepted accepted;
  bool differs = false;  ///< It is refused now, or its changes are not those approved: ask again.
};
/// Resolves the edits and the fence again on `current`, the present state of the Proposal's bases, in their order.
/// What was typed meanwhile is never overwritten.
[[nodiscard]] Result<Refreshed> refresh(const Services& services, const Proposal& proposal, const Accepted& accepted,
                                        const std::vector<Snapshot>& current);

}  // namespace stet::landing
