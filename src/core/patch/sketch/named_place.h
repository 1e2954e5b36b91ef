#pragma once
#include "core/patch/edit.h"
#include "core/patch/sketch/alignment.h"

namespace stet::patch {

/// Where "after `get`" is in the file. No row if the name fits none, or several.
[[nodiscard]] NamedPlace find_place(const LineTree& file, const Block& block, const SaidPlace& said);

/// Of several classes that have the block's first function, the one that the prose mentions. Or kNoRow.
[[nodiscard]] std::size_t class_named(const LineTree& file, const Block& block, const SaidPlace& said);
}  // namespace stet::patch
