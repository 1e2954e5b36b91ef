// The pieces that MDX, Obsidian, Hugo, Liquid and footnotes add to Markdown. Each reader takes the text from the
// piece's first byte and may read to its end, so a caller bounds the work by what it passes. A size of 0 means none.
#pragma once
#include <cstddef>
#include <optional>
#include <string_view>

#include "core/text/span.h"

namespace stet {

struct MarkupTag {
  enum class Syntax {
    Element,            ///< `<Tabs items={[1, 2]}>`, and HTML.
    Shortcode,          ///< `{{< tabs >}}`
    MarkdownShortcode,  ///< `{{% steps %}}`
    Liquid,             ///< `{% if draft %}`
  };
  enum class Role { Opens, Closes, Alone };
  Syntax syntax = Syntax::Element;
  Role role = Role::Opens;  ///< Many that open are never closed.
  std::string_view name;    ///< Without a closer's "/" or "end".
  std::string_view attributes;
  std::size_t size = 0;

  /// JSX's `<Tabs>` or `<motion.div>`, but not HTML's `<div>` or `<DIV>`.
  [[nodiscard]] bool is_component() const;
};
[[nodiscard]] std::optional<MarkupTag> read_markup_tag(std::string_view text);

struct Wikilink {
  Span shown;  ///< "Ann" in `[[People/Ann Lee|Ann]]`; the whole target if it has no alias.
  std::size_t size = 0;
};
[[nodiscard]] std::optional<Wikilink> read_wikilink(std::string_view text);

/// JavaScript from an opening bracket to its partner.
[[nodiscard]] std::size_t bracketed_script_size(std::string_view text);
/// What stands inside `%% ... %%` or `{/* ... */}`. The closer is as long as the opener.
[[nodiscard]] std::optional<Span> read_dialect_comment(std::string_view text);
/// `{#id}`, `{.class}` or `{: lang="en"}`.
[[nodiscard]] std::size_t attribute_list_size(std::string_view text);
/// `[^note]`.
[[nodiscard]] std::size_t footnote_mark_size(std::string_view text);
/// `^a1b2`, at the end of a line.
[[nodiscard]] std::size_t block_id_size(std::string_view text);
/// `[!note]`, with the `+` or `-` that folds it.
[[nodiscard]] std::size_t callout_mark_size(std::string_view text);

}  // namespace stet
