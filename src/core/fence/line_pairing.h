#pragma once
#include <string_view>
#include <vector>

#include "core/text/change_set.h"

namespace stet::fence {
/// Cuts a splice of whole lines into splices of at most one old and one new line, pairing the lines that are most
/// alike. Gives it back whole if it is too large for that to be quick.
[[nodiscard]] std::vector<Splice> line_by_line(std::string_view base, const Splice& splice);
}  // namespace stet::fence
