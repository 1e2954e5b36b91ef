// Valid code that a grammar rejects, respelled as code that it accepts.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/outline/language.h"

namespace stet::outline {

/// Of the same size, so offsets hold in both. Nothing if the text has no such code. The rules go by the look of the
/// text and may hit other code too, so the result is only good for a second opinion on a text that did not parse.
[[nodiscard]] std::optional<std::string> respelled(const Language& language, std::string_view text);

}  // namespace stet::outline
