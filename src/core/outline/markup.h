// The elements, scripts and styles of HTML, Vue and Svelte. Most real pages are templates, which the HTML grammar
// misreads, so this scanner finds the elements and leaves only the check to the grammar.
#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

#include "core/outline/survey.h"

namespace stet::outline {

struct Markup {
  Survey survey;
  /// What is no HTML, in order: template tags, expressions, front matter, and signs that text should have escaped.
  std::vector<Span> foreign;
  std::size_t depth = 0;  ///< The most elements that were open at once.
};

[[nodiscard]] Markup scan_markup(const Language& language, std::string_view text);

/// Such as `br`, which never has an end tag.
[[nodiscard]] bool is_void_tag(std::string_view name);
/// Such as `li`, whose end tag may be left out.
[[nodiscard]] bool has_optional_end(std::string_view name);

}  // namespace stet::outline
