// Work that one prompt or one reply cannot hold is done in parts, side by side, which then make one Proposal.
#pragma once
#include "jobs/edit/generate/generation.h"

namespace stet::edit {

/// One Draft for the whole plan. A part that fails is among what is unfinished, unless they all do.
[[nodiscard]] Result<Draft> work_through(const Services& services, const Plan& plan, const Sources& sources,
                                         const Run& run);

}  // namespace stet::edit
