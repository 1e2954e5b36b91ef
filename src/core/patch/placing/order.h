// Hunks that come in the file's order, as those of one `*** Update File:` do.
#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// For each hunk, the line on disk of the only fit that keeps all of them in order. 0 where order leaves a choice, and
/// for all of them if they are not in order.
[[nodiscard]] std::vector<std::size_t> lines_by_order(const Draft& draft, std::span<const Edit> hunks);
/// A hunk of context alone names the scope of the next one, as an `@@` line would. Empty for any other edit.
[[nodiscard]] std::vector<std::string> landmarks_in(const Edit& edit);

}  // namespace stet::patch
