// Parse, resolve, fence, check.
#pragma once
#include <vector>

#include "core/patch/resolve.h"
#include "jobs/landing/proposal.h"
#include "jobs/services.h"

namespace stet::landing {

/// Knows only these Snapshots, as for a buffer or a stored document. Any other name is refused.
[[nodiscard]] patch::Reader snapshot_reader(std::vector<Snapshot> snapshots);
/// Reads confined paths from disk. `known` are served as they are, wherever they lie: the files that the user
/// named, as the model saw them.
[[nodiscard]] patch::Reader workspace_reader(const Services& services, std::vector<Snapshot> known = {});

/// An edit that cannot be made is no Error: it is among the Proposal's refusals.
[[nodiscard]] Result<Proposal> propose(const Services& services, Intent intent, const patch::Reader& read);

/// The second half of propose(), for changes that are located already.
[[nodiscard]] Result<Proposal> propose_resolved(const Services& services, Intent intent, patch::Resolution resolution);

/// The checks that propose() ran on the allowed changes, for another choice of them.
[[nodiscard]] std::vector<patch::Refusal> check_accepted(const Services& services, const Proposal& proposal,
                                                         const Accepted& accepted);

}  // namespace stet::landing
