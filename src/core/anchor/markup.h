// Markup that a reader does not see, and that a quote may therefore lack. Nothing here knows the file's language, so
// each rule asks for enough of the shape that code such as `a * b`, `m[i][j]` or `vector<int>` stays what it is.
#pragma once
#include <cstddef>
#include <optional>
#include <string_view>

#include "core/base/utf8.h"
#include "core/text/span.h"

namespace stet::anchor {

/// The character that an entity such as `&eacute;` or `&#233;` at `at` stands for, with the entity's size.
[[nodiscard]] std::optional<CodePoint> entity_at(std::string_view text, std::size_t at);

/// The size of the markup with letters or digits of its own that begins at `at`, or 0: a link's `](target)` or
/// `][label]`, a footnote mark, a tag or a comment, `{#id}`, a block id, a callout's `[!note]`, the number of a
/// list item, and either end of a wikilink, of which the first has the target if there is an alias.
[[nodiscard]] std::size_t hidden_size_at(std::string_view text, std::size_t at);
/// The first entity or hidden markup at or after `from`; empty at the end of the text if there is none.
[[nodiscard]] Span next_hidden(std::string_view text, std::size_t from);

/// Whether the sign at `at` is markup: emphasis, a backtick, a link's bracket, an escape, a bullet, or the leader of
/// a line that carries on a comment or a block quote.
[[nodiscard]] bool is_markup_sign(std::string_view text, std::size_t at);
/// The signs that open the line holding `at`, such as "//" or "> >". Empty if there are none.
[[nodiscard]] Span leader_of_line(std::string_view text, std::size_t at);

/// `span` widened over markup at its edge whose other half is inside it, and which `quote` lacks.
[[nodiscard]] Span with_closing_markup(std::string_view text, Span span, std::string_view quote);

}  // namespace stet::anchor
