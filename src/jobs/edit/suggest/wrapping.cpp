#include "jobs/edit/suggest/wrapping.h"

#include <algorithm>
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
  const std::vector<std::string_view> words = split(text, ' ');
  std::string wrapped(before);
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word(words[i]);
    if (i + 1 == words.size()) word += after;
    const std::string_view line = std::string_view(wrapped).substr(wrapped.rfind('\n') + 1);
    const bool overflows = columns_in(line) + 1 + columns_in(word.substr(0, word.find('\n'))) > width;
    if (i > 0) wrapped += overflows && !is_blank(line) && may_start_a_line(words[i]) ? "\n" + margin : " ";
    wrapped += words[i];
  }
  return wrapped.substr(before.size());
}

}  // namespace stet::edit
