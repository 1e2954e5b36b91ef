// Which stored bytes each part of a text was read from.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/text/change_set.h"

namespace stet {

/// An offset past the end means the end, and one inside a piece whose two sizes differ means that piece's start.
class OffsetPairs {
 public:
  /// Appends a piece. Either size may be 0.
  void add(std::size_t text_size, std::size_t stored_size);
  /// `side` says which side of stored bytes that give no text.
  [[nodiscard]] std::size_t to_stored(std::size_t offset, Side side) const;
  [[nodiscard]] std::size_t to_text(std::size_t stored) const;
  [[nodiscard]] std::size_t stored_size() const { return cuts_.back().stored; }

 private:
  struct Cut {
    std::uint32_t text = 0;
    std::uint32_t stored = 0;
  };
  /// Whether the piece that begins at this cut has the same size on both sides.
  [[nodiscard]] bool is_even(std::size_t index) const;

  std::vector<Cut> cuts_{Cut{}};
};

}  // namespace stet
