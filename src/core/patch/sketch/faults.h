// What no reading may do, however cheap it is.
#pragma once
#include <optional>

#include "core/patch/refusal.h"
#include "core/patch/sketch/alignment.h"

namespace stet::patch {

/// Why the script's result cannot be what the block means: it has a piece that nothing places, a tree that does not
/// hold together, a name defined twice, or an elision that stands for nothing.
[[nodiscard]] std::optional<Refusal> fault_of(const LineTree& file, const Block& block, const Script& script);
/// Why the winning script cannot be trusted with the rows that it takes away. A rival is still a rival for that.
[[nodiscard]] std::optional<Refusal> unsure_removal(const Block& block, const Script& script);

}  // namespace stet::patch
