#pragma once
#include "infra/context/tree.h"
#include "jobs/review/input/change.h"

namespace stet::review {

/// A patch can be reviewed from any folder, whose files are then none of the reviewers' business.
[[nodiscard]] bool is_of_this_workspace(const Change& change);

/// The project as it is after the change. Where that is not at hand, only the changed files. It refers to the
/// config in `change`, which must not move meanwhile.
[[nodiscard]] context::Tree tree_after(const Services& services, const Change& change);

}  // namespace stet::review
