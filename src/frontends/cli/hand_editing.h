// A proposed change, opened in the user's own editor.
#pragma once
#include <cstddef>

#include "jobs/landing/landing.h"

namespace stet::cli {

/// Whether the change is one run of lines, and so can be shown as a file.
[[nodiscard]] bool can_edit_by_hand(const landing::Change& change);
/// Puts what the user saves in the place of the change's new lines. For a deletion, the editor starts with the old
/// ones.
[[nodiscard]] Result<> edit_by_hand(const Services& services, landing::Proposal& proposal, std::size_t index);

}  // namespace stet::cli
