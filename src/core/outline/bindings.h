// The names that a change gives a new value, in the ways that make no block: `if x: LIMIT = 2`, `a, LIMIT = pair`,
// `LIMIT += 1`, `for LIMIT in ...`, `export { LIMIT } from "./other"`.
#pragma once
#include <functional>
#include <set>
#include <string>

#include "core/outline/outlined_text.h"

namespace stet::outline {

/// Spelled as blocks' names are: "LIMIT", "Cart.total".
using Names = std::set<std::string, std::less<>>;

/// Those that are bound more often in `after` than in `before`, outside functions. Only the statements that `change`
/// touches are parsed.
[[nodiscard]] Names newly_bound(const OutlinedText& before, const ChangeSet& change, const OutlinedText& after);

}  // namespace stet::outline
