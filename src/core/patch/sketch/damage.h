// Blocks that are not quite plain text: padded by a terminal, or marked up as a diff.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/patch/edit.h"
#include "core/patch/sketch/line_tree.h"

namespace stet::patch {

/// Without its trailing spaces, if every line has some and the file's do not.
[[nodiscard]] std::string without_padding(std::string_view block, const LineTree& file);
/// The block as a hunk, if lines of it start with a `+` or a `-` that is no part of the text.
[[nodiscard]] std::optional<HunkEdit> as_signed_hunk(std::string_view block, const LineTree& file);

}  // namespace stet::patch
