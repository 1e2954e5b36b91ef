// The text that a notebook is shown as: Markdown, in which the other cells are fenced.
//
//   # Firing                  a Markdown cell
//
//   <!-- cell -->             parts two Markdown cells, unless the second opens with a heading
//
//   It takes a day.
//
//   ````python cell           a code cell; `raw cell` is a raw one
//   hours = 24
//   ````
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet::notebook {

inline constexpr std::string_view kCellMark = "<!-- cell -->";
inline constexpr std::string_view kHowToEdit =
    "Stet edits a notebook as its cells: quote their lines as they are, without JSON's quotes and escapes. A code "
    "cell is a fence that opens with ```python cell.";

[[nodiscard]] bool is_notebook_name(std::string_view name);
/// Whether a notebook's text is its JSON, as it is in an editor's buffer or when it cannot be read as cells.
[[nodiscard]] bool is_shown_as_json(std::string_view text);

/// The word before `cell`, if the line opens a fenced cell: a language, "raw" or "markdown".
[[nodiscard]] std::optional<std::string_view> cell_opened_by(std::string_view line);

struct Part {
  enum class Kind { Markdown, Mark, Fenced };
  Kind kind = Kind::Markdown;
  Span whole;             ///< Whole lines.
  Span body;              ///< Less the fences.
  std::string_view word;  ///< That of a Fenced one.

  [[nodiscard]] bool is_closed() const { return kind != Kind::Fenced || body.end < whole.end; }
  [[nodiscard]] bool is_code() const { return kind == Kind::Fenced && word != "raw" && word != "markdown"; }
};
/// They cover the text. A Markdown part may be blank, or hold several cells that headings part.
[[nodiscard]] std::vector<Part> parts_of(std::string_view text);

struct MarkdownShape {
  std::vector<Span> headings;  ///< The `#` lines outside fences.
  bool is_closed = true;       ///< No fence, comment or `<pre>` is left open to swallow what follows.
};
[[nodiscard]] MarkdownShape shape_of_markdown(std::string_view text, Span within);

/// `span` without the blank lines at its ends.
[[nodiscard]] Span without_blank_lines(std::string_view text, Span span);

}  // namespace stet::notebook
