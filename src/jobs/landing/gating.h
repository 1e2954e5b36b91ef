// Holds back the changes that break a lock or fail the gate, and no others.
#pragma once
#include <string_view>
#include <vector>

#include "jobs/landing/fenced_files.h"

namespace stet::landing {

inline constexpr std::string_view kUnparsed = "the file would not parse with this but without what is held back";

// Both judge those of `chosen` that are not held back yet, and take what they hold back out of it. One that was held
// back and is chosen all the same has been accepted by a person.

/// By where the changes lie: in locked lines, or in a file that may not be changed, deleted or renamed.
[[nodiscard]] Result<> hold_locked(Proposal& proposal, Accepted& chosen, const std::vector<FencedFile>& files,
                                   LockBook& book);
/// By what comes out. If the chosen changes parse together, so do those that are left.
void hold_breaches(Proposal& proposal, Accepted& chosen, const std::vector<FencedFile>& files);

}  // namespace stet::landing
