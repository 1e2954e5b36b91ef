// What a block would delete only by not showing it.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/patch/sketch/layout.h"

namespace stet::patch {

/// The first definition that would go only because the piece does not mention it.
[[nodiscard]] const Definition* omitted_definition(const Sheet& sheet, const PlacedPiece& placed);
/// The stretches of `spanned` that a block without elisions lacks, if it may just have skipped them: they are a large
/// share, or define something that it still uses. Nothing if one deletion is all that the block can mean.
[[nodiscard]] std::vector<Rows> unmarked_gaps(const Sheet& sheet, const Piece& block, Rows spanned);
/// The file without the definitions, sections and keys that the block lacks and that have these names, in lower case.
/// Nothing if it has none.
[[nodiscard]] std::optional<std::string> without_named(const Sheet& sheet, const Piece& block,
                                                       std::span<const std::string> names);
/// The members of a scope that a piece passes over, if it opens with the scope's head only to lead to a later member.
[[nodiscard]] std::optional<Rows> passed_members(const Sheet& sheet, const PlacedPiece& placed);

}  // namespace stet::patch
