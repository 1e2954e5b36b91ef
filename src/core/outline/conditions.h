#pragma once
#include <string_view>
#include <vector>

#include "core/outline/outline.h"

namespace stet::outline {

/// Sets Block::conditions from the `#if` lines of the text, for the languages whose trees do not always show them.
void count_conditions(std::vector<Block>& blocks, std::string_view text);

}  // namespace stet::outline
