// What a single line of Markdown is, by CommonMark's rules. Each takes the line from its first non-space character.
#pragma once
#include <cstddef>
#include <optional>
#include <string_view>

namespace stet::outline {

struct AtxHeading {
  std::size_t level = 0;
  std::string_view title;  ///< A view into the line, without closing hashes.
};
[[nodiscard]] std::optional<AtxHeading> read_atx_heading(std::string_view line);
/// 1 for `===`, 2 for `---`, else 0.
[[nodiscard]] std::size_t setext_level(std::string_view line);
[[nodiscard]] bool is_thematic_break(std::string_view line);

/// "-", "*", "+", "12." or "12)", or nothing. Its last character decides which list it joins.
[[nodiscard]] std::string_view list_marker(std::string_view line);

enum class HtmlStart { None, Raw, Comment, Instruction, Declaration, Data, BlockTag, LoneTag };
[[nodiscard]] HtmlStart html_start(std::string_view line);
/// Whether this line is the block's last. Those opened by a BlockTag or a LoneTag end before a blank line instead.
[[nodiscard]] bool ends_html(HtmlStart start, std::string_view line);

/// The line without its indent, `>` and list markers, whether or not they open anything there.
[[nodiscard]] std::string_view without_container_marks(std::string_view line);
/// MkDocs's `!!! note "Title"`, `??? tip` or `=== "Tab"`, whose text is indented below it.
[[nodiscard]] bool opens_admonition(std::string_view line);

/// What stands in the brackets of `[label]:` or `[^note]:`; else nothing.
[[nodiscard]] std::string_view definition_label(std::string_view line);
/// `[label]: destination "title"`, all on this line.
[[nodiscard]] bool is_link_definition(std::string_view line);
/// Whether `line` is a row such as `| --- | :-: |` with as many cells as `header`.
[[nodiscard]] bool is_table_delimiter(std::string_view line, std::string_view header);

}  // namespace stet::outline
