// The lines of a Markdown section that are not the section's alone.
#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

#include "core/outline/documents/format.h"
#include "core/text/span.h"

namespace stet::outline {

/// Footnotes, link definitions and imports that are used elsewhere, and tags whose pair reaches outside.
[[nodiscard]] std::vector<SharedLines> markdown_shared_lines(std::string_view text, Span part,
                                                             std::string_view replacement);
/// Above a closing rule and definitions, unless `addition` is a definition too.
[[nodiscard]] std::size_t markdown_append_point(std::string_view text, Span part, std::string_view addition);

}  // namespace stet::outline
