#include "core/outline/markdown_lines.h"

#include <algorithm>
#include <string>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

constexpr std::string_view kRawTags = "script pre style textarea";
constexpr std::string_view kBlockTags =
    "address article aside base basefont blockquote body caption center col colgroup dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link "
    "main menu menuitem nav noframes ol optgroup option p param search section summary table tbody td tfoot th thead "
    "title tr track ul";

bool opens_with_gap(std::string_view text) { return text.empty() || text.front() == ' ' || text.front() == '\t'; }

std::string_view take_name(std::string_view& text, std::string_view punctuation) {
  std::size_t size = 0;
  while (size < text.size() && (is_alnum(text[size]) || punctuation.contains(text[size]))) ++size;
  const std::string_view name = text.substr(0, size);
  text.remove_prefix(size);
  return name;
}

bool skip_attribute_value(std::string_view& text) {
  const bool quoted = text.starts_with('"') || text.starts_with('\'');
  const std::size_t end = quoted ? text.find(text.front(), 1) : text.find_first_of(" \t\"'=<>`");
  if (end == 0 || end == std::string_view::npos) return false;
  text.remove_prefix(quoted ? end + 1 : end);
  return true;
}

/// `rest` follows the tag's name.
bool completes_lone_tag(std::string_view rest, bool closing) {
  while (true) {
    const bool spaced = opens_with_gap(rest);
    rest = trim_start(rest);
    if (rest.starts_with('>')) return is_blank(rest.substr(1));
    if (closing) return false;
    if (rest.starts_with("/>")) return is_blank(rest.substr(2));
    const std::string_view name = take_name(rest, "_.:-");
    if (!spaced || name.empty() || !(is_alpha(name.front()) || name.front() == '_' || name.front() == ':')) {
      return false;
    }
    if (trim_start(rest).starts_with('=')) {
      rest = trim_start(trim_start(rest).substr(1));
      if (!skip_attribute_value(rest)) return false;
    }
  }
}

std::size_t cell_count(std::string_view row) {
  row = trim(row);
  std::size_t cells = 1;
  for (std::size_t i = 1; i + 1 < row.size(); ++i) cells += row[i] == '|' && row[i - 1] != '\\' ? 1 : 0;
  return cells;
}

}  // namespace

std::optional<AtxHeading> read_atx_heading(std::string_view line) {
  const std::size_t level = run_of('#', line);
  if (level == 0 || level > 6 || !opens_with_gap(line.substr(level))) return std::nullopt;
  const std::string_view title = trim(line.substr(level));
  const std::string_view unclosed = title.substr(0, title.find_last_not_of('#') + 1);
  return AtxHeading{level, unclosed.empty() || is_space(unclosed.back()) ? trim_end(unclosed) : title};
}

std::size_t setext_level(std::string_view line) {
  if (!line.starts_with('=') && !line.starts_with('-')) return 0;
  if (!is_blank(line.substr(run_of(line.front(), line)))) return 0;
  return line.front() == '=' ? 1 : 2;
}

bool is_thematic_break(std::string_view line) {
  if (line.empty() || !std::string_view("-*_").contains(line.front())) return false;
  return std::ranges::all_of(line, [&](char c) { return c == line.front() || c == ' ' || c == '\t'; }) &&
         std::ranges::count(line, line.front()) >= 3;
}

std::string_view list_marker(std::string_view line) {
  constexpr std::size_t kMostDigits = 9;
  std::size_t digits = 0;
  while (digits < line.size() && digits < kMostDigits && is_digit(line[digits])) ++digits;
  if (digits == line.size() || !std::string_view(digits == 0 ? "-*+" : ".)").contains(line[digits])) return {};
  return opens_with_gap(line.substr(digits + 1)) ? line.substr(0, digits + 1) : std::string_view();
}

HtmlStart html_start(std::string_view line) {
  if (!line.starts_with('<') || line.size() < 2) return HtmlStart::None;
  if (line.starts_with("<!--")) return HtmlStart::Comment;
  if (line.starts_with("<?")) return HtmlStart::Instruction;
  if (line.starts_with("<![CDATA[")) return HtmlStart::Data;
  if (line.starts_with("<!")) return line.size() > 2 && is_alpha(line[2]) ? HtmlStart::Declaration : HtmlStart::None;
  const bool closing = line[1] == '/';
  line.remove_prefix(closing ? 2 : 1);
  const std::string name = to_lower(take_name(line, "-"));
  if (name.empty() || !is_alpha(name.front())) return HtmlStart::None;
  const bool name_ends = opens_with_gap(line) || line.starts_with('>');
  if (!closing && name_ends && is_among(name, kRawTags)) return HtmlStart::Raw;
  if ((name_ends || line.starts_with("/>")) && is_among(name, kBlockTags)) return HtmlStart::BlockTag;
  return completes_lone_tag(line, closing) ? HtmlStart::LoneTag : HtmlStart::None;
}

bool ends_html(HtmlStart start, std::string_view line) {
  switch (start) {
    case HtmlStart::Raw: {
      const std::string lower = line.contains("</") ? to_lower(line) : "";
      return lower.contains("</script>") || lower.contains("</pre>") || lower.contains("</style>") ||
             lower.contains("</textarea>");
    }
    case HtmlStart::Comment:
      return line.contains("-->");
    case HtmlStart::Instruction:
      return line.contains("?>");
    case HtmlStart::Declaration:
      return line.contains('>');
    case HtmlStart::Data:
      return line.contains("]]>");
    default:
      return false;
  }
}

std::string_view without_container_marks(std::string_view line) {
  while (true) {
    line = trim_start(line);
    const std::size_t size = line.starts_with('>') ? 1 : list_marker(line).size();
    if (size == 0) return line;
    line.remove_prefix(size);
  }
}

bool opens_admonition(std::string_view line) {
  if (!line.starts_with("!!!") && !line.starts_with("???") && !line.starts_with("===")) return false;
  static const Regex kOpener(
      R"(^(?:(?:!!!|\?\?\?\+?) *+[A-Za-z][\w -]*+(?:".*")?|(?:!!!|\?\?\?\+?|===[!+]*) +".*")\s*$)");
  return kOpener.search(line).has_value();
}

std::string_view definition_label(std::string_view line) {
  const std::size_t close = line.starts_with('[') ? line.find_first_of("[]", 1) : std::string_view::npos;
  return close != std::string_view::npos && line.substr(close).starts_with("]:") ? line.substr(1, close - 1) : "";
}

bool is_link_definition(std::string_view line) {
  const std::string_view label = definition_label(line);
  if (label.empty()) return false;
  const std::string_view target = trim(line.substr(label.size() + 3));
  const std::size_t gap = target.find_first_of(" \t", target.starts_with('<') ? target.find('>') : 0);
  if (gap == std::string_view::npos) return !target.empty();
  const std::string_view title = trim_start(target.substr(gap));
  return title.size() >= 2 && std::string_view("\"'(").contains(title.front()) &&
         title.back() == (title.front() == '(' ? ')' : title.front());
}

bool is_table_delimiter(std::string_view line, std::string_view header) {
  return line.find_first_not_of("|:- \t") == std::string_view::npos && line.contains('|') && line.contains('-') &&
         cell_count(line) == cell_count(header);
}

}  // namespace stet::outline
