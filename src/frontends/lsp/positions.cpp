#include "frontends/lsp/positions.h"

#include <algorithm>
#include <array>

#include "core/base/url.h"
#include "core/base/utf8.h"

namespace stet::lsp {

PositionEncoding negotiate_encoding(const json::value& capabilities) {
  for (const std::string& offered : strings_field(field(capabilities, "general"), "positionEncodings")) {
    if (const auto known = value_named<PositionEncoding>(offered)) return *known;
  }
  return PositionEncoding::Utf16;
}

Positions::Positions(std::string_view text, PositionEncoding encoding) : text_(text), lines_(text) {
  if (encoding == PositionEncoding::Utf16) units_.emplace(text, UnitCounter::Unit::Utf16);
  if (encoding == PositionEncoding::Utf32) units_.emplace(text, UnitCounter::Unit::CodePoint);
}

std::optional<std::size_t> Positions::offset_of(const json::value& position) const {
  const auto line = integer_field(position, "line");
  const auto character = integer_field(position, "character");
  if (!line || !character || *line < 0 || *character < 0) return std::nullopt;
  const std::size_t number = std::min(static_cast<std::size_t>(*line), lines_.count()) + 1;
  const Span whole = lines_.span_of({number, number});
  const std::size_t end = whole.begin + without_ending(whole.in(text_)).size();
  const std::size_t column = std::min(static_cast<std::size_t>(*character), whole.size());
  std::size_t at =
      std::min(end, units_ ? units_->offset_after(units_->units_before(whole.begin) + column) : whole.begin + column);
  while (at > whole.begin && at < text_.size() && is_continuation_byte(text_[at])) --at;
  return at;
}

std::optional<Span> Positions::span_of(const json::value& range) const {
  const auto begin = offset_of(field(range, "start"));
  const auto end = offset_of(field(range, "end"));
  return begin && end && *begin <= *end ? std::optional(Span{*begin, *end}) : std::nullopt;
}

json::object Positions::position_of(std::size_t offset) const {
  const std::size_t line = lines_.line_of(offset);
  const std::size_t start = lines_.start_of(line);
  const std::size_t column = units_ ? units_->units_before(offset) - units_->units_before(start) : offset - start;
  return {{"line", line - 1}, {"character", column}};
}

json::object Positions::range_of(Span span) const {
  return {{"start", position_of(span.begin)}, {"end", position_of(span.end)}};
}

std::optional<std::string> path_of_uri(std::string_view uri) {
  for (const std::string_view prefix : {"file://localhost/", "file:///"}) {
    if (uri.starts_with(prefix)) return url_decoded(uri.substr(prefix.size() - 1));
  }
  return std::nullopt;
}

}  // namespace stet::lsp
