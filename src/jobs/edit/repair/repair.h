// `stet apply --repair`: the main model places the edits of a reply that Stet could not.
#pragma once
#include "infra/system/run.h"
#include "jobs/landing/landing.h"
#include "jobs/services.h"

namespace stet::edit {

/// Whether each of its refusals is of one edit, whose place in its file is all that is in doubt.
[[nodiscard]] bool is_repairable(const landing::Proposal& proposal);

/// landing::propose(), and if that is repairable, again with the refused edits as the model places them. They pass the
/// same fence and gate, and may only make what the reply asks for: see allowance.h. Where the model fails at that, the
/// Run is warned and the first Proposal stands.
[[nodiscard]] Result<landing::Proposal> propose_with_repair(const Services& services, const landing::Intent& intent,
                                                            const patch::Reader& read, const Run& run);

}  // namespace stet::edit
