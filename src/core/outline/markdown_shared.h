// The lines of a Markdown section that are not the section's alone.
#pragma once
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/outline/documents/format.h"
#include "core/text/span.h"

namespace stet::outline {

/// Footnotes, imports and the last section's link definitions, if used elsewhere, and tags whose pair reaches outside.
[[nodiscard]] std::vector<SharedLines> markdown_shared_lines(std::string_view text, Span part,
                                                             std::string_view replacement);
/// Whether `part` has a tag without the rest of its pair, or definitions that may go with text that is taken out.
[[nodiscard]] bool markdown_needs_context(std::string_view part, bool takes_text_out);
/// A link or a footnote mark in `after` whose definition only `before` has.
[[nodiscard]] std::optional<Span> stranded_markdown_link(std::string_view before, std::string_view after);
/// The lines that define a link or a footnote in vain, since one above them has the same label.
[[nodiscard]] std::vector<Span> shadowed_markdown_links(std::string_view text);
/// Above a closing rule and definitions, unless `addition` is a definition too.
[[nodiscard]] std::size_t markdown_append_point(std::string_view text, Span part, std::string_view addition);

}  // namespace stet::outline
