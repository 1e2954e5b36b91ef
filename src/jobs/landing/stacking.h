// A change on top of another: a follow-up to a proposal that is not yet written, or the repair of one that is.
#pragma once
#include <vector>

#include "jobs/landing/proposal.h"
#include "jobs/services.h"

namespace stet::landing {

/// The files that the accepted changes make or alter, as they would be read once written.
[[nodiscard]] Result<std::vector<Snapshot>> draft_of(const Proposal& proposal, const Accepted& accepted);

/// One Proposal over the files as they are: the accepted changes of `earlier`, and then `later`, which was made on
/// their draft. What either held back stays so. Fails (Stale) if `later` was made on some other text.
[[nodiscard]] Result<Proposal> stack(const Services& services, const Proposal& earlier, const Accepted& accepted,
                                     const Proposal& later);

/// The fence of a Proposal whose accepted changes are written, over the files as they are `now`. It opens what it
/// opened, and what was written.
[[nodiscard]] std::vector<fence::Mark> marks_after(const Proposal& proposal, const Accepted& accepted,
                                                   const std::vector<Snapshot>& now);

}  // namespace stet::landing
