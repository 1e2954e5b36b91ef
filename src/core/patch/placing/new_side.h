// New text that is not meant as it stands, although the old text fits.
#pragma once
#include <expected>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// Refuses a fence, line numbers, a diff's signs or escaped line breaks that only the new side has.
[[nodiscard]] std::expected<void, Refusal> check_new_side(const outline::Language& language, const PairEdit& pair);
/// Refuses a change that puts a remark such as `# same loop as before` where it takes lines away, or that marks a line
/// `// remove this` instead of removing it.
[[nodiscard]] Placed unless_it_remarks(const Draft& draft, Placed change);

}  // namespace stet::patch
