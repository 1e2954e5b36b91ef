// The search runs on a text's bare letters, so no change of spacing, punctuation, case or accents can hide a place
// from it. What it finds is then judged on the real text.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet::anchor {

enum class View {
  Source,    ///< Every letter.
  Rendered,  ///< Without those of hidden markup, and with entities decoded.
};

/// A text's letters, digits and symbols beyond ASCII, in lower case and without accents, with the way back.
class Letters {
 public:
  Letters(std::string_view text, View view);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// The Rendered view, from the Source one.
  [[nodiscard]] Letters rendered() const;
  /// From the first to the last character that gave `letters`, which is not empty.
  [[nodiscard]] Span source_of(Span letters) const;

 private:
  Letters(std::string_view text, std::vector<std::uint64_t> kept);
  void count_kept();
  [[nodiscard]] std::size_t letters_before(std::size_t offset) const;
  [[nodiscard]] std::size_t source_of(std::size_t letter) const;

  std::string_view text_;
  View view_;
  std::string bytes_;
  /// A bit for each byte of the text. A character that gives n bytes has its first n set; none gives more than it has.
  std::vector<std::uint64_t> kept_;
  std::vector<std::uint32_t> kept_before_;  ///< For each word of `kept_`.
};

}  // namespace stet::anchor
