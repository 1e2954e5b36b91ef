// Finds a run of whole lines, as an edit quotes them. Nothing is indexed or split: a search costs a few vector scans
// of the text, and then only the lines that it compares. To search a part of a text, pass that part.
#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet::anchor {

/// Each level forgives what the ones before it do, and more. Line endings never count.
enum class Strictness {
  Exact,
  TrailingSpace,
  Indentation,
  Typography,  ///< The width of gaps within a line, curly quotes, dashes, Unicode forms, invisible characters.
  BlankLines,  ///< Blank lines that only one side has, and gaps beside signs outside strings.
  Slips,       ///< In up to two context lines, one letter of one word dropped, added, changed or swapped.
};

struct WantedLine {
  std::string_view text;    ///< With or without its ending.
  bool is_context = false;  ///< The edit leaves it as it is, so a slip in it can be forgiven.
};

struct LineFit {
  Span span;  ///< Whole lines, with the last one's ending.
  /// For each wanted line, the text's line with its ending. Empty for a blank line that the text lacks.
  std::vector<Span> lines;
  bool operator==(const LineFit&) const = default;
};

/// Whether two lines are the same at `level`. Forgives no slip.
[[nodiscard]] bool same_line(std::string_view a, std::string_view b, Strictness level);
/// Whether they are the same but for typography and one slip in a word of four letters or more. Never so when the
/// slip makes or breaks a negation.
[[nodiscard]] bool differs_by_a_slip(std::string_view a, std::string_view b);

inline constexpr std::size_t kMostLineFits = 10'000;

/// The first `most` places where `wanted` fits at `level`, in order. They may overlap. No lines fit nowhere.
[[nodiscard]] std::vector<LineFit> find_lines(std::string_view text, std::span<const WantedLine> wanted,
                                              Strictness level, std::size_t most = kMostLineFits);

struct NearMiss {
  Span span;              ///< Whole lines.
  double similarity = 0;  ///< From 0 to 1.
  /// The first wanted line that differs by more than could be forgiven, or wanted.size() if none does.
  std::size_t wanted_index = 0;
  Span line;  ///< What the text has in its place, with its ending. Empty at the end of the text.
};
/// The run of lines that is most like `wanted`, for a refusal to show. Nothing if no run has much in common with it.
[[nodiscard]] std::optional<NearMiss> nearest_miss(std::string_view text, std::span<const WantedLine> wanted);

}  // namespace stet::anchor
