#include "core/text/plain_lines.h"

#include <algorithm>

#include "core/text/lines.h"

namespace stet {

PlainLines::PlainLines(std::string_view real) : real_(real), plain_(with_endings(real, "\n")) {
  if (!ends_in_line_break()) plain_ += '\n';
  for (std::size_t at = real.find("\r\n"); at != std::string_view::npos; at = real.find("\r\n", at + 2)) {
    crlfs_.push_back(at - crlfs_.size());
  }
}

bool PlainLines::ends_in_line_break() const { return real_.empty() || !ending_of(real_).empty(); }

Span PlainLines::to_plain(Span span) const {
  const auto plain = [&](std::size_t offset) {
    const auto is_before = [&](const std::size_t& crlf) { return crlf + (&crlf - crlfs_.data()) < offset; };
    return offset - static_cast<std::size_t>(std::ranges::partition_point(crlfs_, is_before) - crlfs_.begin());
  };
  return {plain(span.begin), plain(span.end)};
}

Span PlainLines::to_real(Span span) const {
  const auto real = [&](std::size_t offset) {
    return std::min(offset + static_cast<std::size_t>(std::ranges::lower_bound(crlfs_, offset) - crlfs_.begin()),
                    real_.size());
  };
  return {real(span.begin), real(span.end)};
}

Splice PlainLines::to_plain(const Splice& splice) const {
  Splice plain{to_plain(splice.span), with_endings(splice.text, "\n")};
  if (splice.span.end < real_.size()) return plain;
  const bool starts_line = plain.span.begin == 0 || plain_[plain.span.begin - 1] == '\n';
  const bool is_within_line = !starts_line && !plain.text.contains('\n') && !plain.span.in(plain_).contains('\n');
  if (is_within_line) return plain;
  plain.span.end = plain_.size();
  if (plain.text.empty() ? !starts_line : !plain.text.ends_with('\n')) plain.text += '\n';
  // "\nlast" at the end is the whole line "last\n".
  if (!starts_line && plain.text.starts_with('\n') && plain.span.in(plain_).starts_with('\n')) {
    ++plain.span.begin;
    plain.text.erase(0, 1);
  }
  return plain;
}

Splice PlainLines::to_real(Splice splice, bool final_break) const {
  if (splice.span.end == plain_.size() && !(final_break && ends_in_line_break())) {
    // The line break before it joins the splice, since it may be the one to come or go.
    if (splice.span.begin > 0 && plain_[splice.span.begin - 1] == '\n' &&
        (splice.span.empty() || splice.text.empty())) {
      --splice.span.begin;
      splice.text.insert(0, "\n");
    }
    if (!final_break && splice.text.ends_with('\n')) splice.text.pop_back();
  }
  const Span span = to_real(splice.span);
  return {span, with_endings(splice.text, ending_near(real_, span.begin))};
}

}  // namespace stet
