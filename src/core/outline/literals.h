#pragma once
#include <string_view>
#include <vector>

#include "core/outline/language.h"
#include "core/text/span.h"

namespace stet::outline {

/// The strings of code that no grammar has read, by their quotes. One that never closes is taken for none.
[[nodiscard]] std::vector<Span> guess_strings(const Language& language, std::string_view text);

}  // namespace stet::outline
