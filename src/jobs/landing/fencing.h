// From resolved files to Changes: cut by the fence, with what belongs together joined.
#pragma once
#include <span>

#include "core/patch/resolve.h"
#include "jobs/landing/fenced_files.h"

namespace stet::landing {

/// Fills `proposal.changes`. `files[i]` is what the reply does to `proposal.bases[i]`; its own `base` is not read.
void fence_changes(Proposal& proposal, std::span<const patch::ResolvedFile> files,
                   const std::vector<FencedFile>& fenced);

}  // namespace stet::landing
