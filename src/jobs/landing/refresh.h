// Carries a Proposal over to files that have changed since it was made.
#pragma once
#include <vector>

#include "core/fence/follower.h"
#include "jobs/landing/proposal.h"

namespace stet::landing {

/// Puts `current` in place of the bases, and moves each change and mark to where its block is now. An accepted change
/// whose place is gone or in doubt refuses the Proposal as stale; any other is left empty and held back.
/// Gives false if it should be approved again, since lines were typed just where an accepted change adds its own.
[[nodiscard]] bool refresh(Proposal& proposal, const Accepted& accepted, const std::vector<Snapshot>& current);

/// Carries the marks of `file` to the follower's newer text.
void move_marks(std::vector<fence::Mark>& marks, const std::string& file, fence::Follower& follower);

}  // namespace stet::landing
