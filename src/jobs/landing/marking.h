// From the blocks that a user names to marks.
#pragma once
#include <span>
#include <vector>

#include "jobs/landing/proposal.h"

namespace stet::landing {

/// The marks for `only` and `keep`. Each block must be in at least one of `files`; `FILE:BLOCK` picks the file.
[[nodiscard]] Result<std::vector<fence::Mark>> named_marks(const Intent& intent, std::span<const Snapshot> files);
/// The locks that hold without being asked for: KEEP AS-IS comments and `keep_anywhere`.
[[nodiscard]] std::vector<fence::Mark> standing_locks(const Intent& intent, const Snapshot& file);

}  // namespace stet::landing
