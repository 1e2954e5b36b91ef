// What code can tell of a remark without a model. It knows the shapes of an offer, and nothing about criticism.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "jobs/gadfly/guard/guard.h"

namespace stet::gadfly {

/// Folded, with a space on either side of each, so that a run of them is found by one search.
[[nodiscard]] std::string words_of(std::string_view text);

/// Why `text`, a field of `critique`, plainly offers wording. `drafts_words` is words_of() the rest of the draft.
[[nodiscard]] std::optional<std::string_view> plain_offer(std::string_view text, Part part, const Critique& critique,
                                                          std::string_view drafts_words);

/// Whether it is one open question and no more, the only kind of field that is safe enough to show unjudged.
[[nodiscard]] bool only_asks(std::string_view text);

}  // namespace stet::gadfly
