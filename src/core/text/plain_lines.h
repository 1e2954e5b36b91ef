// A text with LF line ends and one after its last line, so that two versions of a file can be compared line by line.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/change_set.h"

namespace stet {

/// Views the real text, which must outlive it.
class PlainLines {
 public:
  explicit PlainLines(std::string_view real);

  [[nodiscard]] const std::string& text() const { return plain_; }
  [[nodiscard]] std::string_view real() const { return real_; }
  [[nodiscard]] bool ends_in_line_break() const;
  [[nodiscard]] Span to_plain(Span span) const;
  [[nodiscard]] Span to_real(Span span) const;

  /// The splice over text(). Whether it leaves a final line break is lost.
  [[nodiscard]] Splice to_plain(const Splice& splice) const;
  /// The splice over the real text, with the line ends of its neighbours. If it reaches the end, it leaves a final
  /// line break only with `final_break`.
  [[nodiscard]] Splice to_real(Splice splice, bool final_break) const;

 private:
  std::string_view real_;
  std::string plain_;
  std::vector<std::size_t> crlfs_;  ///< Where the line breaks that were CRLF are in the plain text.
};

}  // namespace stet
