// The part of the table of (block row, file row) that the alignment searches. Rare rows seed it.
#pragma once
#include <cstddef>
#include <vector>

#include "core/patch/sketch/block.h"

namespace stet::patch {

struct SearchArea {
  /// The rows of the file at which a script may stop, and then the file's size. What lies between two is passed whole.
  std::vector<std::size_t> stops;
  /// For each gap of the block, the first and the last stop at which it may lie, as indexes into `stops`.
  std::vector<std::size_t> first;
  std::vector<std::size_t> last;

  [[nodiscard]] std::size_t cells() const;
};

/// `named_row` is a further seed, or kNoRow.
[[nodiscard]] SearchArea search_area(const LineTree& file, const Block& block, std::size_t named_row);

}  // namespace stet::patch
