#include "jobs/edit/suggest/wrapping.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/outlined_text.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"

namespace stet::edit {
namespace {

/// Shorter lines are verse or an address, and are broken for their sense.
constexpr std::size_t kNarrowestWrap = 40;

std::size_t columns_in(std::string_view text) {
  return UnitCounter(text, UnitCounter::Unit::CodePoint).units_before(text.size());
}

bool is_running_text(const outline::Block* block) {
  using enum outline::BlockKind;
  return block != nullptr && (block->kind == Paragraph || block->kind == Item || block->kind == Quote);
}

/// What stands before a line's words: indentation, the signs of a quote, a list's marker.
std::string_view margin_of(std::string_view line) {
  static const Regex kMargin(R"(^(?:[ \t>]|(?:[-*+]|\d+[.)])[ \t])*)");
  return kMargin.search(line)->front();
}

/// The longest line that breaks off inside a sentence, and could have done so sooner.
std::size_t wrap_width(const outline::OutlinedText& file) {
  const std::vector<std::string_view> lines = split_lines(file.text());
  std::size_t width = 0;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    const std::string_view line = without_ending(lines[i]);
    const std::string_view words = line.substr(margin_of(line).size());
    if (!words.contains(' ') || !(is_alnum(words.back()) || !is_ascii(words.back()))) continue;
    const outline::Block* block = file.outline().innermost_around(span_of(line, file.text()));
    const Span next = span_of(lines[i + 1], file.text());
    if (is_running_text(block) && file.outline().innermost_around(next) == block && !is_blank(next.in(file.text()))) {
      width = std::max(width, columns_in(line));
    }
  }
  return width;
}

/// At the start of a line, anything else might be read as a list, a heading or a fence.
bool may_start_a_line(std::string_view word) {
  static const Regex kStart(R"(^(?:[*_`"'(\[]{0,2}[\p{L}“‘«]|\d+(?:$|[^\d.)])))");
  return kStart.search(word).has_value();
}

/// Each piece is a word, with those after it that may not start a line.
std::vector<std::string> pieces_of(std::string_view text) {
  std::vector<std::string> pieces;
  for (const std::string_view word : split(text, ' ')) {
    if (pieces.empty() || may_start_a_line(word)) {
      pieces.emplace_back(word);
    } else {
      pieces.back().append(" ").append(word);
    }
  }
  return pieces;
}

}  // namespace

std::string wrapped_to_fit(const Snapshot& file, Span span, std::string_view text) {
  const outline::OutlinedText outlined(file.name, file.text);
  const std::string_view before = Span{line_around(file.text, span.begin).begin, span.begin}.in(file.text);
  const std::string_view comment = outlined.language().line_comment;
  const bool is_commented = !comment.empty() && (before.contains(comment) || text.contains(comment));
  if (is_commented || !is_running_text(outlined.outline().innermost_around(span))) return std::string(text);
  const std::size_t width = wrap_width(outlined);
  if (width < kNarrowestWrap) return std::string(text);

  std::string margin(margin_of(line_around(file.text, span.begin).in(file.text)));
  std::ranges::replace_if(margin, [](char c) { return c != '>' && c != '\t'; }, ' ');
  const std::string_view after = without_ending(Span{span.end, line_around(file.text, span.end).end}.in(file.text));
  const std::vector<std::string> pieces = pieces_of(text);
  std::string wrapped = std::string(before) + pieces.front();
  for (const std::string& piece : std::span(pieces).subspan(1)) {
    const std::string next = piece + std::string(&piece == &pieces.back() ? after : "");
    const std::string_view line = std::string_view(wrapped).substr(wrapped.rfind('\n') + 1);
    const bool overflows = columns_in(line) + 1 + columns_in(next.substr(0, next.find('\n'))) > width;
    wrapped += (overflows && line != margin_of(line) ? "\n" + margin : " ") + piece;
  }
  return wrapped.substr(before.size());
}

}  // namespace stet::edit
