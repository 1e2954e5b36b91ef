// Finds JSON in a reply: bare, fenced, in a tag or in mid-sentence.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/reply/file_names.h"
#include "core/reply/scanner.h"

namespace stet::reply {
namespace {

/// Where an object, or a list of objects, opens on the scanner's line.
std::optional<std::size_t> json_start(const Scanner& scanner) {
  const std::size_t line_end = scanner.offset() + scanner.line().size();
  for (std::size_t at = std::max(scanner.offset(), scanner.json_floor); at < line_end; ++at) {
    const char c = scanner.text[at];
    if (c != '{' && c != '[') continue;
    const std::string_view rest = trim_start(scanner.text.substr(at + 1));
    if (rest.empty() || rest.starts_with(c == '{' ? '"' : '{') || rest.starts_with("//")) return at;
  }
  return std::nullopt;
}

/// Just past the bracket that closes the one at `begin`.
std::optional<std::size_t> json_end(std::string_view text, std::size_t begin) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = begin; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      at += c == '\\' ? 1 : 0;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

/// Counts the keys as they are written. The parser keeps only the last of two that are the same.
std::size_t keys_written_in(std::string_view text) {
  std::size_t count = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (in_string && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      count += in_string && trim_start(text.substr(at + 1)).starts_with(':') ? 1 : 0;
      in_string = !in_string;
    }
  }
  return count;
}

std::size_t keys_read_in(const json::value& value) {
  std::size_t count = 0;
  if (const json::object* members = value.if_object()) {
    for (const auto& member : *members) count += 1 + keys_read_in(member.value());
  } else if (const json::array* items = value.if_array()) {
    for (const json::value& item : *items) count += keys_read_in(item);
  }
  return count;
}

}  // namespace

bool has_edit_key(std::string_view text) {
  static constexpr std::array<std::string_view, 12> kKeys = {"old_string", "oldString",  "old_text",  "oldText",
                                                             "old_str",    "new_string", "newString", "new_text",
                                                             "newText",    "new_str",    "doc_tools", "code_edit"};
  return std::ranges::any_of(kKeys, [&](std::string_view key) {
    for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
      const std::string_view after = text.substr(at + key.size());
      if (after.starts_with("\":") || after.starts_with("':") || after.starts_with("\\\":")) return true;
    }
    return false;
  });
}

bool read_json(Scanner& scanner) {
  while (const auto begin = json_start(scanner)) {
    const auto end = json_end(scanner.text, *begin);
    scanner.json_floor = end.value_or(scanner.text.size());
    const std::string_view text = Span{*begin, scanner.json_floor}.in(scanner.text);
    if (!end) {
      const bool follows_json = !scanner.parsed.edits.empty() && *begin == scanner.offset();
      return (follows_json || has_edit_key(text)) && scanner.cut_off("the end of its JSON");
    }
    const auto value = parse_json(text, JsonSyntax::Lenient);
    if (!value && value.error().kind == ErrorKind::Limit)
      return scanner.refuse(RefusalCode::Limit, value.error().message, "");
    if (!value && has_edit_key(text)) {
      return scanner.malformed(scanner.at, fmt::format("JSON begins that cannot be read ({})", value.error().message),
                               R"(Inside a string, write \" for a quote and \\ for a backslash.)");
    }
    if (!value) continue;
    const std::string held = scanner.file;
    if (scanner.default_file.empty()) take_name(scanner);
    if (read_tool_call(scanner, *value)) {
      if (keys_written_in(text) > keys_read_in(*value)) {
        return scanner.malformed(scanner.at, "JSON begins that has one key twice in an object",
                                 "Give each edit an object of its own, in a list.");
      }
      scanner.move_to(*end);
      return true;
    }
    scanner.file = held;
  }
  return false;
}

}  // namespace stet::reply
