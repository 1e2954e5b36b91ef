#include "core/text/dialects.h"

#include <algorithm>

#include "core/base/strings.h"

namespace stet {
namespace {

constexpr std::size_t kNotThere = std::string_view::npos;

/// Where the letters, digits and `signs` that start at `from` end.
std::size_t end_of_name(std::string_view text, std::size_t from, std::string_view signs) {
  while (from < text.size() && (is_alnum(text[from]) || !is_ascii(text[from]) || signs.contains(text[from]))) ++from;
  return from;
}

/// Only a template literal may go on past its line.
std::size_t script_string_size(std::string_view text) {
  for (std::size_t at = 1; at < text.size() && (text[at] != '\n' || text[0] == '`'); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) return at + 1;
  }
  return 0;
}

std::size_t attribute_value_size(std::string_view text) {
  if (text.starts_with('{')) return bracketed_script_size(text);
  if (text.starts_with('"') || text.starts_with('\'')) return text.find(text.front(), 1) + 1;
  return end_of_name(text, 0, "_-.:#%/");
}

std::optional<MarkupTag> read_element(std::string_view text) {
  const bool closes = text.starts_with("</");
  const std::size_t start = closes ? 2 : 1;
  if (start >= text.size() || !is_alpha(text[start])) return std::nullopt;
  const Span name{start, end_of_name(text, start, "_-.")};
  for (std::size_t at = name.end; at < text.size();) {
    const std::string_view rest = trim_start(text.substr(at));
    const std::size_t here = text.size() - rest.size();
    if (rest.starts_with('>') || rest.starts_with("/>")) {
      using enum MarkupTag::Role;
      const bool is_alone = rest.front() == '/';
      return MarkupTag{MarkupTag::Syntax::Element, closes ? Closes : (is_alone ? Alone : Opens), name.in(text),
                       trim(Span{name.end, here}.in(text)), here + (is_alone ? 2 : 1)};
    }
    if (closes || here == name.end) break;
    const std::string_view value = rest.starts_with('=') ? trim_start(rest.substr(1)) : rest;
    const bool is_value = value.size() < rest.size() || rest.starts_with('{');
    const std::size_t size = is_value ? attribute_value_size(value) : end_of_name(rest, 0, "_-.:@");
    if (size == 0) break;
    at = text.size() - value.size() + size;
  }
  return std::nullopt;
}

std::optional<MarkupTag> read_template_tag(std::string_view text, MarkupTag::Syntax syntax, std::string_view closer) {
  const std::size_t end = text.find(closer, closer.size());
  if (end == kNotThere) return std::nullopt;
  std::string_view inside = Span{closer.size(), end}.in(text);
  if (inside.starts_with('-')) inside.remove_prefix(1);
  inside = trim(inside);
  MarkupTag tag{.syntax = syntax, .size = end + closer.size()};
  const std::string_view mark = syntax == MarkupTag::Syntax::Liquid && inside.starts_with("end") ? "end" : "/";
  // `{{</* note */>}}` is how a page shows a shortcode without calling it.
  if (inside.ends_with('/')) {
    tag.role = MarkupTag::Role::Alone;
  } else if (inside.starts_with(mark)) {
    tag.role = MarkupTag::Role::Closes;
    inside = trim_start(inside.substr(mark.size()));
  }
  tag.name = inside.substr(0, end_of_name(inside, 0, "_-./"));
  tag.attributes = trim(inside.substr(tag.name.size()));
  if (tag.name.ends_with('-')) tag.name.remove_suffix(1);
  return tag;
}

}  // namespace

bool MarkupTag::is_component() const {
  return syntax == Syntax::Element &&
         (name.contains('.') || (is_upper(name.front()) && std::ranges::any_of(name, is_lower)));
}

std::optional<MarkupTag> read_markup_tag(std::string_view text) {
  using enum MarkupTag::Syntax;
  if (text.starts_with('<')) return read_element(text);
  if (text.starts_with("{{<")) return read_template_tag(text, Shortcode, ">}}");
  if (text.starts_with("{{%")) return read_template_tag(text, MarkdownShortcode, "%}}");
  if (text.starts_with("{%")) return read_template_tag(text, Liquid, "%}");
  return std::nullopt;
}

std::optional<Wikilink> read_wikilink(std::string_view text) {
  if (!text.starts_with("[[")) return std::nullopt;
  const std::size_t end = text.find_first_of("[]\r\n", 2);
  if (end == kNotThere || !text.substr(end).starts_with("]]")) return std::nullopt;
  // Not the shell's `[[ -f a ]]`, a list of lists of strings, or the link `[[1]](target)`.
  const bool names_a_page = end_of_name(text.substr(0, 3), 2, "#^._@") > 2;
  if (!names_a_page || text.substr(end).starts_with("]](")) return std::nullopt;
  const std::size_t bar = text.substr(0, end).find('|');
  return Wikilink{{bar == kNotThere ? 2 : bar + 1, end}, end + 2};
}

std::size_t bracketed_script_size(std::string_view text) {
  // Only the opener's kind is counted, since the text in JSX may hold a lone bracket of another.
  const char open = text.front();
  const char close = open == '(' ? ')' : (open == '[' ? ']' : '}');
  for (std::size_t at = 0, depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == open) ++depth;
    if (c == close && --depth == 0) return at + 1;
    if (c == '\n' && text.substr(at + 1).starts_with('#')) break;
    if (c == '`' || ((c == '"' || c == '\'') && !is_alnum(text[at - 1]))) {
      const std::size_t size = script_string_size(text.substr(at));
      if (size > 0) at += size - 1;
    }
  }
  return 0;
}

std::optional<Span> read_dialect_comment(std::string_view text) {
  const std::string_view closer = text.starts_with("{/*") ? "*/}" : "%%";
  if (closer == "%%" && (!text.starts_with("%%") || text.starts_with("%%%"))) return std::nullopt;
  const std::size_t end = text.find(closer, closer.size());
  return end == kNotThere ? std::nullopt : std::optional(Span{closer.size(), end});
}

std::size_t attribute_list_size(std::string_view text) {
  if (!text.starts_with('{')) return 0;
  const std::size_t end = text.find_first_of("{}\r\n", 1);
  if (end == kNotThere || text[end] != '}') return 0;
  const std::string_view list = trim(text.substr(1, end - 1));
  const bool is_named = (list.starts_with('#') || list.starts_with('.')) && end_of_name(list, 1, "_") > 1;
  return is_named || text.starts_with("{:") ? end + 1 : 0;
}

std::size_t footnote_mark_size(std::string_view text) {
  if (!text.starts_with("[^")) return 0;
  const std::size_t end = end_of_name(text, 2, "_-.:");
  return end > 2 && text.substr(end).starts_with(']') ? end + 1 : 0;
}

std::size_t block_id_size(std::string_view text) {
  if (!text.starts_with('^')) return 0;
  const std::size_t end = end_of_name(text, 1, "-");
  const std::string_view rest = text.substr(end + indent_of(text.substr(end)).size());
  return end > 1 && (rest.empty() || is_space(rest.front())) ? end : 0;
}

std::size_t callout_mark_size(std::string_view text) {
  if (!text.starts_with("[!")) return 0;
  const std::size_t end = end_of_name(text, 2, "_-|");
  if (end == 2 || !text.substr(end).starts_with(']')) return 0;
  return end + (text.substr(end).starts_with("]+") || text.substr(end).starts_with("]-") ? 2 : 1);
}

}  // namespace stet
