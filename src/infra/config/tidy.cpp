#include <array>
#include <optional>
#include <utility>

#include "core/base/strings.h"
#include "core/text/code_fence.h"
#include "infra/config/yaml.h"

namespace stet::config {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00A0";

/// A tab at or past the column `text_column` is a block scalar's own, and stays.
std::string with_plain_indent(std::string_view line, std::size_t tab_width,
                              std::size_t text_column = std::string::npos) {
  std::string indent;
  while (line.starts_with(' ') || line.starts_with(kNoBreakSpace) ||
         (line.starts_with('\t') && indent.size() < text_column)) {
    indent.append(line.starts_with('\t') ? tab_width - indent.size() % tab_width : 1, ' ');
    line.remove_prefix(line.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 1);
  }
  return indent.append(line);
}

void space_after_key(std::string& line) {
  const std::size_t start = indent_of(line).size();
  std::size_t end = start;
  while (end < line.size() && (is_alnum(line[end]) || line[end] == '_')) ++end;
  const std::string_view rest = std::string_view(line).substr(end);
  if (end > start && rest.size() > 1 && rest[0] == ':' && !is_space(rest[1]) && !rest.starts_with("://")) {
    line.insert(end + 1, " ");
  }
}

/// Only quotes that open where a value starts and close where it ends, on a line with no straight ones.
void straighten_quotes(std::string& line) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kPairs{{{"“", "”"}, {"‘", "’"}}};
  if (line.contains('"') || line.contains('\'')) return;
  for (const auto& [opening, closing] : kPairs) {
    for (std::size_t at = line.find(opening); at != std::string::npos; at = line.find(opening, at + 1)) {
      const std::size_t end = line.find(closing, at);
      if (end == std::string::npos) break;
      const std::string_view before = trim_end(std::string_view(line).substr(0, at));
      const std::string_view after = trim_start(std::string_view(line).substr(end + closing.size()));
      const bool listed = before.contains('[') || before.contains('{');
      const bool starts = !before.empty() && std::string_view(listed ? ":[," : ":-").contains(before.back());
      const bool ends = after.empty() || std::string_view(listed ? ",]}" : "#").contains(after.front());
      if (!starts || !ends) break;
      line.replace(end, closing.size(), "'").replace(at, opening.size(), "'");
    }
  }
}

bool opens_block_scalar(std::string_view line) {
  line = trim_end(line.substr(0, line.find(" #")));
  const std::size_t last = line.find_last_not_of("+-0123456789");
  return last != std::string_view::npos && last > 0 && (line[last] == '|' || line[last] == '>') &&
         is_space(line[last - 1]);
}

}  // namespace

std::string tidy_yaml(std::string_view text, std::size_t tab_width) {
  if (text.ends_with('\x1A')) text.remove_suffix(1);
  const std::string unix_text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  std::string tidy;
  std::optional<std::size_t> block_owner;       // The column of the key whose block scalar is being read.
  std::size_t text_column = std::string::npos;  // Where its first line starts.
  for (const std::string_view raw : split(unix_text, '\n')) {
    std::string line = with_plain_indent(raw, tab_width);
    if (block_owner && (is_blank(line) || indent_of(line).size() > *block_owner)) {
      if (text_column == std::string::npos && !is_blank(line)) {
        const std::size_t spaces = raw.find_first_not_of(' ');
        text_column = spaces > *block_owner && raw[spaces] == '\t' ? spaces : indent_of(line).size();
      }
      line = with_plain_indent(raw, tab_width, text_column);
    } else {
      line = replace_all(line, kNoBreakSpace, " ");
      line.resize(trim_end(line).size());
      if (is_backtick_fence(line)) line.clear();
      space_after_key(line);
      straighten_quotes(line);
      block_owner.reset();
      text_column = std::string::npos;
      if (opens_block_scalar(line) && !trim_start(line).starts_with('#')) {
        block_owner = line.contains(':') ? line.find_first_not_of(" -") : indent_of(line).size();
      }
    }
    tidy.append(line).push_back('\n');
  }
  return tidy;
}

}  // namespace stet::config
