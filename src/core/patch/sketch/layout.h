// Finds the place of every piece of a sketch: by its lines first, then by the outline and by its neighbours.
#pragma once
#include <expected>
#include <string_view>
#include <vector>

#include "core/patch/placing/draft.h"
#include "core/patch/sketch/pieces.h"

namespace stet::patch {

inline constexpr std::string_view kShowNeighbours =
    "Start and end each piece with two unchanged lines of the file, or send a SEARCH/REPLACE block.";

struct PlacedPiece {
  Piece piece;    ///< With its drift undone.
  Rows replaced;  ///< Empty if the piece is new, and goes above that row.
  Rows anchored;  ///< From its first anchor to its last.
};

[[nodiscard]] std::expected<std::vector<PlacedPiece>, Refusal> lay_out(Draft& draft, const Sheet& sheet,
                                                                       const std::vector<Piece>& pieces);

}  // namespace stet::patch
