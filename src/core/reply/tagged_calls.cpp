// Tool calls written as tags: `<replace_in_file><path>…</path><diff>…</diff>`, `<parameter name="old_str">…`.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/reply/scanner.h"
#include "core/text/lines.h"

namespace stet::reply {
namespace {

struct Tag {
  std::string_view element;
  std::string_view name;  ///< The element, or what it is given as `name="…"` or `=…`.
  std::string_view path;  ///< Its `path="…"`.
  std::size_t size = 0;
};

std::string_view attribute_of(std::string_view tag, std::string_view name) {
  const std::size_t at = tag.find(fmt::format(" {}=\"", name));
  if (at == std::string_view::npos) return {};
  tag.remove_prefix(at + name.size() + 3);
  return tag.substr(0, tag.find('"'));
}

std::optional<Tag> opening_tag(std::string_view text) {
  if (text.size() < 3 || text[0] != '<' || !is_alpha(text[1])) return std::nullopt;
  const std::size_t close = text.substr(0, 1024).find_first_of(">\n");
  if (close == std::string_view::npos || text[close] != '>') return std::nullopt;
  const std::string_view inside = text.substr(1, close - 1);
  Tag tag{inside.substr(0, inside.find_first_of(" =")), attribute_of(inside, "name"), attribute_of(inside, "path"),
          close + 1};
  if (inside.substr(tag.element.size()).starts_with('=')) tag.name = inside.substr(tag.element.size() + 1);
  if (tag.element.starts_with("file") && tag.element.find_first_not_of("-1", 4) == std::string_view::npos) {
    // Stet's own prompts show a file as `<file name="a.py">`, and a small model answers in kind.
    if (tag.path.empty()) tag.path = tag.name;
    tag.name = "file";
  }
  if (tag.name.empty()) tag.name = tag.element;
  return tag;
}

bool is_editing_tool(std::string_view name) {
  return is_among(name,
                  "replace_in_file write_to_file apply_diff apply_patch edit_file write_file create_file edit"
                  " write str_replace str_replace_editor str_replace_based_edit_tool search_and_replace");
}

/// The line breaks next to the tags are layout.
std::string_view tag_content(std::string_view text) {
  if (trim(text).starts_with("<![CDATA[") && trim(text).ends_with("]]>")) {
    text = trim(text).substr(9, trim(text).size() - 12);
  }
  if (!text.starts_with('\n') && !text.starts_with("\r\n")) return text;
  text.remove_prefix(text.find('\n') + 1);
  const std::size_t last = text.rfind('\n');
  return last != std::string_view::npos && is_blank(text.substr(last)) ? text.substr(0, last + 1) : text;
}

}  // namespace

bool starts_tagged_call(std::string_view line) {
  const auto tag = opening_tag(trim_start(line));
  return tag &&
         (is_editing_tool(tag->name == tag->element ? std::string(tag->name) : to_lower(tag->name)) ||
          (tag->name == "file" && !tag->path.empty()) || (tag->element == "function" && line.contains("<function=")) ||
          (tag->element == "path" && line.contains("</path>")));
}

bool read_tagged_call(Scanner& scanner) {
  if (!starts_tagged_call(scanner.line())) return false;
  std::string_view rest = trim_start(scanner.text.substr(scanner.offset()));
  const Tag call = *opening_tag(rest);
  json::object arguments;
  const auto content_of = [&](const Tag& tag) -> std::optional<std::string_view> {
    const std::string close = fmt::format("</{}>", tag.element);
    std::size_t end = rest.find(close, tag.size);
    // The text may have that closing tag too. The real one has only a tag, or a line's end, after it.
    while (end != std::string_view::npos && tag.name == "content" && rest[end - 1] != '\n' &&
           !trim_start(rest.substr(end + close.size())).starts_with(fmt::format("</{}", call.element))) {
      end = rest.find(close, end + 1);
    }
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view content = tag_content(rest.substr(tag.size, end - tag.size));
    rest.remove_prefix(end + close.size());
    return content;
  };
  if (!call.path.empty()) arguments["path"] = call.path;
  if (call.name == "file") {
    const auto content = content_of(call);
    if (!content) return scanner.cut_off("</file>");
    arguments["content"] = *content;
    arguments["diff"] = content->contains("SEARCH") ? *content : "";
  } else if (call.element != "path") {
    rest.remove_prefix(call.size);
  }
  while (const auto tag = call.name == "file" ? std::nullopt : opening_tag(trim_start(rest))) {
    if (starts_tagged_call(trim_start(rest).substr(0, tag->size))) break;
    if (arguments.contains(tag->name)) {
      read_tool_call(scanner, arguments, call.name);
      arguments.clear();
    }
    rest = trim_start(rest);
    const auto inner = opening_tag(trim_start(rest.substr(tag->size)));
    if (inner && tag->element == tag->name && (!is_tool_argument(tag->name) || tag->name == "file")) {
      rest.remove_prefix(tag->size);  // It only groups others.
      continue;
    }
    const bool is_qwens = rest.starts_with("<parameter=");
    const auto content = content_of(*tag);
    if (!content) return scanner.cut_off(fmt::format("</{}>", tag->element));
    const std::string key = to_lower(tag->name);
    // In `<parameter=old_string>`, the break before the closing tag is layout too.
    const bool is_part = is_qwens && (key.starts_with("old") || key.starts_with("new"));
    arguments[tag->name] = key.contains("path") || key.ends_with("file") ? trim(*content)
                           : is_part                                     ? without_ending(*content)
                                                                         : *content;
  }
  if (const auto path = string_field(arguments, "path")) scanner.file = *path;
  read_tool_call(scanner, arguments, call.name);
  scanner.move_to(span_of(rest, scanner.text).begin);
  return true;
}

}  // namespace stet::reply
