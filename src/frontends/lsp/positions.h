// LSP's positions and URIs, converted at the edge.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/enums.h"
#include "core/base/json.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"

namespace stet::lsp {

enum class PositionEncoding { Utf8, Utf16, Utf32 };
constexpr auto spellings_of(PositionEncoding /*tag*/) {
  return std::to_array<std::string_view>({"utf-8", "utf-16", "utf-32"});
}
/// The first of the client's `general.positionEncodings` that is known; else UTF-16.
[[nodiscard]] PositionEncoding negotiate_encoding(const json::value& capabilities);

/// Views the text, which must outlive it.
class Positions {
 public:
  Positions(std::string_view text, PositionEncoding encoding);

  /// A column past a line's end means its end. Nothing if it is no position.
  [[nodiscard]] std::optional<std::size_t> offset_of(const json::value& position) const;
  [[nodiscard]] std::optional<Span> span_of(const json::value& range) const;
  [[nodiscard]] json::object range_of(Span span) const;
  [[nodiscard]] const LineIndex& lines() const { return lines_; }

 private:
  [[nodiscard]] json::object position_of(std::size_t offset) const;

  std::string_view text_;
  LineIndex lines_;
  std::optional<UnitCounter> units_;  ///< Not needed for UTF-8.
};

/// Nothing unless it is a `file:` URI on this machine.
[[nodiscard]] std::optional<std::string> path_of_uri(std::string_view uri);

}  // namespace stet::lsp
