// What indentation does not show of a YAML text. The grammar cannot say: it rejects strings and brackets that go on at
// the margin, which the common parsers accept.
#pragma once
#include <string_view>
#include <vector>

#include "core/outline/survey.h"

namespace stet::outline {

/// Its quoted and block scalars, and an Extent for each `[` or `{` whose lines are no deeper than the one that opens
/// it.
[[nodiscard]] Survey survey_yaml(std::string_view text);

/// `node` after its anchor and its tag.
[[nodiscard]] std::string_view without_properties(std::string_view node);

/// Sets each block's `conditions` to the number of documents above its own.
void count_documents(std::vector<Block>& blocks);

}  // namespace stet::outline
