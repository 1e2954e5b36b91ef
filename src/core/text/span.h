// Positions. Inside Stet each one counts bytes of decoded UTF-8; the other two units live at the edges.
#pragma once
#include <compare>
#include <cstddef>
#include <string_view>

#include "core/base/shape.h"

namespace stet {

/// Half-open, with begin <= end and both between code points. Empty means an insertion point.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] constexpr std::size_t size() const { return end - begin; }
  [[nodiscard]] constexpr bool empty() const { return begin == end; }
  [[nodiscard]] constexpr std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
  [[nodiscard]] constexpr bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  /// They share a byte, or one is a point strictly inside the other.
  [[nodiscard]] constexpr bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  [[nodiscard]] constexpr bool touches(Span other) const { return begin <= other.end && other.begin <= end; }
  auto operator<=>(const Span&) const = default;
};
BOOST_DESCRIBE_STRUCT(Span, (), (begin, end))

/// Where `part`, a view into `text`, lies in it.
[[nodiscard]] constexpr Span span_of(std::string_view part, std::string_view text) {
  const auto begin = static_cast<std::size_t>(part.data() - text.data());
  return {begin, begin + part.size()};
}

/// Counts from 1, and includes `last`.
struct LineRange {
  std::size_t first = 0;
  std::size_t last = 0;
  auto operator<=>(const LineRange&) const = default;
};
BOOST_DESCRIBE_STRUCT(LineRange, (), (first, last))

/// Bytes of the file as stored, its BOM included.
struct StoredOffset {
  std::size_t value = 0;
  auto operator<=>(const StoredOffset&) const = default;
};

/// What LSP and the browser count.
struct Utf16Offset {
  std::size_t value = 0;
  auto operator<=>(const Utf16Offset&) const = default;
};

}  // namespace stet
