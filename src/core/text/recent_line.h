// The questions of lines.h about many places in turn, for one reading of each line however many places it holds.
#pragma once
#include <cstddef>
#include <string_view>

#include "core/text/lines.h"
#include "core/text/span.h"

namespace stet {

/// Views the text.
class RecentLine {
 public:
  explicit RecentLine(std::string_view text) : text_(text) {}

  [[nodiscard]] Span line_around(std::size_t at) {
    if (at < line_.begin || at >= line_.end) line_ = stet::line_around(text_, at);
    return line_;
  }
  [[nodiscard]] Span whole_lines(Span span) {
    return {line_around(span.begin).begin, line_around(span.empty() ? span.end : span.end - 1).end};
  }
  [[nodiscard]] std::string_view ending_near(std::size_t at) {
    const Span line = line_around(at);
    if (const auto own = ending_of(line.in(text_)); !own.empty()) return own;
    return line.begin > 0 ? ending_of(text_.substr(0, line.begin)) : "\n";
  }

 private:
  std::string_view text_;
  Span line_;
};

}  // namespace stet
