#pragma once
#include <string_view>
#include <vector>

#include "jobs/edit/builtin/literal.h"
#include "jobs/edit/source.h"

namespace stet::edit {

/// Every place in `scope` that a literal replacement means. Whole words only, as "cat" is never meant to change
/// "category". In prose the words may have other typography or Unicode forms, and in Markdown they may be wrapped.
[[nodiscard]] std::vector<Span> occurrences_in(const Source& source, Span scope, const LiteralRequest& request);

}  // namespace stet::edit
