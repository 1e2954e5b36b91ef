// What a model's change to a notebook's text must not do by mistake. A person's own typing is not held to this.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/text/change_set.h"

namespace stet::notebook {

/// A plain fence that takes the place of a code cell in the same language becomes a cell too.
[[nodiscard]] ChangeSet with_cell_fences(std::string_view before, const ChangeSet& changes);

/// Says so, if the change treats the notebook as a script or as JSON.
[[nodiscard]] std::optional<std::string> mistake_in(std::string_view before, const ChangeSet& changes);

}  // namespace stet::notebook
