// What a model may do when it places edits that were refused: add their new lines, and remove the lines that they
// replace. Only the texts before and after are judged, never the model's answer.
#pragma once
#include <expected>
#include <span>
#include <string>
#include <string_view>

#include "core/patch/edit.h"

namespace stet::edit {

/// Passes if the change from `before` to `after` makes each of `edits`, and nothing else:
///  - Each added line is a new line of an edit, at any indent. It is used once, and in the edit's order.
///  - Each removed line is one that an edit removes, or much like one. A plain block may remove an old
///    version of each of its lines.
///  - No new line is left out, and no line that an edit removes is kept.
/// The error says what is amiss, as a clause.
[[nodiscard]] std::expected<void, std::string> check_placement(std::span<const patch::Edit> edits,
                                                               std::string_view before, std::string_view after);

}  // namespace stet::edit
