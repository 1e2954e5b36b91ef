// The names in a text, for a fraction of the memory of its outline.
#pragma once
#include <string_view>
#include <vector>

#include "core/outline/outline.h"

namespace stet::outline {

/// As Outline::blocks(), but most statements that hold no name are left out. Only kinds, names and parents can be
/// relied on.
[[nodiscard]] std::vector<Block> named_blocks(const Language& language, std::string_view text);

}  // namespace stet::outline
