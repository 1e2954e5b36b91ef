// What an undo may break: later changes and later typing that use a name whose definition it removes.
#pragma once
#include <string>
#include <vector>

#include "infra/workspace/journal.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/reversal.h"

namespace stet::landing {

/// One warning for each. It goes by the spelling of names, so it may miss a use or see one too many.
[[nodiscard]] Result<std::vector<std::string>> later_needs(const workspace::Workspace& workspace,
                                                           workspace::Journal& journal,
                                                           std::vector<workspace::JournalEntry> entries,
                                                           const workspace::JournalEntry& undone,
                                                           const std::vector<const Reversal*>& reversals);

}  // namespace stet::landing
