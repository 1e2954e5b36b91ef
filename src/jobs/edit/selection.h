// An edit that is fenced by what the user has selected, to the character.
#pragma once
#include <string_view>

#include "core/text/change_set.h"
#include "jobs/edit/request.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

/// Lets nothing change but `selection`, in the request's first file.
void open_selection(Request& request, Span selection);
/// Whether only the selection, and the blank space that touches it, would differ.
[[nodiscard]] bool stays_in_selection(const ChangeSet& changes, std::string_view text, Span selection);
/// The fence is drawn by lines, and a selection may begin or end within one. What a change does to the rest of such a
/// line is left out. If that cannot be told apart from what it does inside, or is all that it does, it is held back.
void confine_to_selection(landing::Proposal& proposal, const Request& request);

}  // namespace stet::edit
