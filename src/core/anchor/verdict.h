// The policy: which of the places found is the quote, if any. Its thresholds are in verdict.cpp.
#pragma once
#include <vector>

#include "core/anchor/anchor.h"
#include "core/anchor/query.h"

namespace stet::anchor {

/// Whether no edited text could outrank this place, so that none need be looked for.
[[nodiscard]] bool is_conclusive(const Place& place, const Query& query);

/// Whether it would be conclusive but for a typo or two.
[[nodiscard]] bool has_only_slips(const Place& place, const Query& query);

/// Where the context alone can be found, intact. If the quote is not there, it was deleted, and others are twins.
enum class ContextHome {
  Unknown,
  OneSide,    ///< The only side that the anchor has.
  BothSides,  ///< The suffix follows the prefix directly.
};

/// Ranks exact and edited places together. The candidates come without their lines.
[[nodiscard]] Location verdict_on(std::vector<Place> places, const Query& query,
                                  ContextHome home = ContextHome::Unknown);

}  // namespace stet::anchor
