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
/// Whether a block that has the rest of the file plainly just skips these rows at one end: they are the imports and
/// comments at its head, or closing rows, or the block is one definition.
[[nodiscard]] bool goes_without_saying(const Sheet& sheet, const Piece& block, Rows beyond);
/// The last rows of a function with no closing row, if the piece has most of it and no elision for them.
[[nodiscard]] std::optional<Rows> unshown_tail(const Sheet& sheet, const PlacedPiece& placed);
/// A new comment that the change leaves in place of some code. It may be an elision, in any language.
[[nodiscard]] std::optional<std::string_view> comment_in_place_of_code(const Sheet& sheet, const ChangeSet& change);

}  // namespace stet::patch
