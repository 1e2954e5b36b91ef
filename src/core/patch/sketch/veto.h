// The prose above a block can speak against the block's best reading. It never speaks for one.
#pragma once
#include <optional>
#include <string>

#include "core/patch/edit.h"
#include "core/patch/sketch/alignment.h"

namespace stet::patch {

/// Whether the script touches no row of that class, which may be kNoRow.
[[nodiscard]] bool strays_from(const LineTree& file, std::size_t container, const Script& script);

[[nodiscard]] std::optional<std::string> objection_of_prose(const LineTree& file, const Block& block,
                                                            const Script& script, const SketchEdit& sketch);

}  // namespace stet::patch
