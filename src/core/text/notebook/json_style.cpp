#include "core/text/notebook/json_style.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/lines.h"

namespace stet::notebook {
namespace {

constexpr std::size_t kSourceLineDepth = 4;

bool escapes_beyond_ascii(std::string_view json) {
  for (std::size_t at = json.find('\\'); at != std::string_view::npos; at = json.find('\\', at + 2)) {
    if (json[at + 1] == 'u' && json.substr(at + 2, 3) >= "008") return true;
  }
  return false;
}

}  // namespace

JsonStyle::JsonStyle(const Notebook& notebook) {
  const std::string_view json = notebook.json;
  const std::size_t root = json.find('{');
  const Member first = members_of(json, {root, json.size()}).front();
  const std::string_view lead = Span{root + 1, first.key.begin}.in(json);
  const std::size_t margin = lead.find_last_of("\r\n") + 1;
  line_end_ = ending_of(lead.substr(0, margin));
  indent_ = line_end_.empty() ? "" : lead.substr(margin);
  colon_ = Span{first.key.end, first.value.begin}.in(json);
  has_lists_ = notebook.cells.empty() ||
               std::ranges::any_of(notebook.cells, [&](const Cell& cell) { return json[cell.value.begin] == '['; });
  is_ascii_only_ = std::ranges::all_of(json, is_ascii) && escapes_beyond_ascii(json);
  for (const Cell& cell : notebook.cells) learn_escapes(cell, cell.value.in(json));
}

void JsonStyle::learn_escapes(const Cell& cell, std::string_view value) {
  const auto& [text, pairs] = cell.source;
  for (std::size_t at = 0; at < text.size();) {
    const auto [character, size] = code_point_at(text, at);
    if (!is_alnum(text[at]) && character != U'\uFFFD' && !spellings_.contains(character)) {
      const auto spelling = Span{pairs.to_stored(at, Side::After), pairs.to_stored(at + size, Side::Before)}.in(value);
      if (spelling.starts_with('\\') || character >= ' ') spellings_[character] = spelling;
      has_upper_hex_ |= spelling.starts_with("\\u") && std::ranges::any_of(spelling, is_upper);
    }
    at += size;
  }
}

std::string JsonStyle::line_break(std::size_t depth) const {
  std::string text(line_end_);
  for (; depth > 0; --depth) text += indent_;
  return text;
}

std::string JsonStyle::separator(std::size_t depth) const {
  return line_end_.empty() && colon_.ends_with(' ') ? ", " : "," + line_break(depth);
}

std::string JsonStyle::escaped(std::string_view text) const {
  std::string out;
  const auto add_unit = [&](unsigned unit) {
    out += has_upper_hex_ ? fmt::format("\\u{:04X}", unit) : fmt::format("\\u{:04x}", unit);
  };
  for (std::size_t at = 0; at < text.size();) {
    const auto [character, size] = code_point_at(text, at);
    if (const auto known = spellings_.find(character); known != spellings_.end()) {
      out += known->second;
    } else if (character < ' ' || character == '"' || character == '\\') {
      const std::string quoted = write_json(json::value(text.substr(at, size)));
      out.append(quoted, 1, quoted.size() - 2);
    } else if (size == 1 || !is_ascii_only_) {
      out += text.substr(at, size);
    } else {
      if (character >= 0x10000) add_unit(0xD800 + ((character - 0x10000) >> 10));
      add_unit(character >= 0x10000 ? 0xDC00 + (character & 0x3FF) : character);
    }
    at += size;
  }
  return out;
}

std::string JsonStyle::new_source(std::string_view text, bool as_list) const {
  if (!as_list) return '"' + escaped(text) + '"';
  if (text.empty()) return "[]";
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(text)) lines.push_back(new_source(line, false));
  return '[' + line_break(kSourceLineDepth) + join(lines, separator(kSourceLineDepth)) +
         line_break(kSourceLineDepth - 1) + ']';
}

std::string JsonStyle::changed_source(std::string_view value, const JsonText& source, const ChangeSet& changes) const {
  const bool is_list = value.starts_with('[');
  const std::string after = changes.apply(source.text);
  if (source.text.empty() || after.empty()) return new_source(after, is_list);
  const auto items = members_of(value, {0, value.size()});
  // A list may be laid out otherwise than the rest of the file: on one line, say.
  const std::string_view lead = items.empty() ? "" : Span{1, items.front().value.begin}.in(value);
  const std::string between = items.size() > 1 ? std::string(Span{items[0].value.end, items[1].value.begin}.in(value))
                              : !lead.empty()  ? "," + std::string(lead)
                              : line_end_.empty() ? separator(0)
                                                  : ", ";
  std::string out(value.substr(0, source.pairs.to_stored(0, Side::After)));
  bool ends_a_line = false;
  const auto add = [&](std::string_view text, std::string_view spelling) {
    if (is_list && ends_a_line) out += '"' + between + '"';
    out += spelling;
    ends_a_line = text.ends_with('\n');
  };
  const auto keep = [&](Span span) {
    if (span.empty()) return;
    add(span.in(source.text),
        Span{source.pairs.to_stored(span.begin, Side::After), source.pairs.to_stored(span.end, Side::Before)}.in(
            value));
  };
  std::size_t at = 0;
  for (const auto& [span, text] : changes.splices()) {
    keep({at, span.begin});
    for (const std::string_view line : split_lines(text)) add(line, escaped(line));
    at = span.end;
  }
  keep({at, source.text.size()});
  return out.append(value.substr(source.pairs.to_stored(source.text.size(), Side::Before)));
}

std::string JsonStyle::new_cell(std::string_view type, std::string_view source, std::string_view id) const {
  std::vector<std::string> members;
  const auto add = [&](std::string_view key, std::string_view value) {
    members.push_back(fmt::format("\"{}\"{}{}", key, colon_, value));
  };
  add("cell_type", new_source(type, false));
  if (type == "code") add("execution_count", "null");
  if (!id.empty()) add("id", new_source(id, false));
  add("metadata", "{}");
  if (type == "code") add("outputs", "[]");
  add("source", new_source(source, has_lists_));
  return '{' + line_break(3) + join(members, separator(3)) + line_break(2) + '}';
}

}  // namespace stet::notebook
