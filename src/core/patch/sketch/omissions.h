// What a block would delete only by not showing it.
#pragma once
#include <vector>

#include "core/patch/sketch/layout.h"

namespace stet::patch {

/// The first definition that would go only because the piece does not mention it.
[[nodiscard]] const Definition* omitted_definition(const Sheet& sheet, const PlacedPiece& placed);
/// The stretches of `spanned` that a block without elisions lacks, if it may just have skipped them: they are a large
/// share, or define something that it still uses. Nothing if one deletion is all that the block can mean.
[[nodiscard]] std::vector<Rows> unmarked_gaps(const Sheet& sheet, const Piece& block, Rows spanned);

}  // namespace stet::patch
