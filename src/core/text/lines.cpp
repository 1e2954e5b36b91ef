#include "core/text/lines.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/base/sixteen.h"

#include "core/text/recent_line.h"

namespace stet {
namespace {

/// Calls `visit` with the offset after each line break.
template <class Visit>
void for_each_line_break(std::string_view text, Visit visit) {
  const auto ends_line = [](const char* here) {
    return Sixteen(here).equal('\n') | (Sixteen(here).equal('\r') & ~Sixteen(here + 1).equal('\n'));
  };
  std::size_t at = 0;
  for (; at + kStride < text.size(); at += kStride) {
    for (std::uint64_t bits = passing_in_stride(text.data() + at, ends_line); bits != 0; bits &= bits - 1) {
      visit(at + static_cast<std::size_t>(std::countr_zero(bits)) + 1);
    }
  }
  for (; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n'))) visit(at + 1);
  }
}

constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  lines.reserve(text.size() / 32 + 1);
  std::size_t begin = 0;
  for_each_line_break(text, [&](std::size_t end) {
    lines.emplace_back(text.data() + begin, end - begin);
    begin = end;
  });
  if (begin < text.size()) lines.push_back(text.substr(begin));
  return lines;
}

Span line_around(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  if (at > 0 && text.substr(at - 1, 2) == "\r\n") --at;
  Span line{at, at};
  while (line.begin > 0 && !is_line_break(text[line.begin - 1])) --line.begin;
  while (line.end < text.size() && !is_line_break(text[line.end])) ++line.end;
  if (line.end < text.size()) line.end += text.substr(line.end, 2) == "\r\n" ? 2 : 1;
  return line;
}

Span whole_lines(std::string_view text, Span span) { return RecentLine(text).whole_lines(span); }

std::string_view ending_near(std::string_view text, std::size_t at) { return RecentLine(text).ending_near(at); }

std::string with_endings(std::string_view text, std::string_view ending) {
  std::string converted;
  converted.reserve(text.size());
  for (const std::string_view line : split_lines(text)) {
    converted += without_ending(line);
    if (!ending_of(line).empty()) converted += ending;
  }
  return converted;
}

LineIndex::LineIndex(std::string_view text) : starts_{0}, size_(text.size()) {
  starts_.reserve(text.size() / 16 + 1);
  for_each_line_break(text, [&](std::size_t end) { starts_.push_back(end); });
}

std::size_t LineIndex::line_of(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin());
}

LineRange LineIndex::lines_of(Span span) const {
  return {line_of(span.begin), line_of(span.empty() ? span.end : span.end - 1)};
}

std::size_t LineIndex::start_of(std::size_t line) const {
  return line > starts_.size() ? size_ : starts_[std::max<std::size_t>(line, 1) - 1];
}

}  // namespace stet
