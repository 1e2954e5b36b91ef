// What it costs for a piece to start or stop at a row of the file, and to pass rows between pieces.
#pragma once
#include <cstddef>
#include <vector>

#include "core/patch/sketch/alignment.h"

namespace stet::patch {

/// In each call, `gap` is the gap above that row of the block, `file_row` comes next, and `shift` is the margin.
class Edges {
 public:
  Edges(const LineTree& file, const Block& block, NamedPlace named);

  /// Whether the new row below the gap would stand at a depth that the file does not allow there.
  [[nodiscard]] bool tears_above(std::size_t gap, std::size_t file_row, int shift) const;
  /// Whether the changed row above the gap would adopt the file's next rows, or be left without its own.
  [[nodiscard]] bool tears_below(std::size_t gap, std::size_t file_row, int shift, bool is_revised) const;
  /// For the piece above the gap, when none of its rows is the file's.
  [[nodiscard]] float cost_of_place(std::size_t gap, std::size_t file_row, int shift, bool takes_away) const;
  /// For keeping the rest of a block that seems to end at the gap. 0 if the file's block ends there too.
  [[nodiscard]] float cost_of_tail(std::size_t gap, std::size_t file_row, int shift, bool is_matched) const;
  /// Whether such a block ends at the gap, and the file's does too.
  [[nodiscard]] bool ends_block(std::size_t gap, std::size_t file_row, int shift) const;
  /// For passing a row of this depth, if that leaves the block which the sketch has open at the gap.
  [[nodiscard]] float cost_of_leaving(std::size_t gap, int depth, int shift) const;
  /// Whether these rows lie in a function that the block gives whole, around the gap.
  [[nodiscard]] bool is_rewritten(std::size_t gap, std::size_t file_row, std::size_t count) const;

 private:
  struct Tail {
    int depth = 0;
    float cost = 0;
    bool is_sure = false;  ///< It holds even after a row that is unchanged.
  };
  /// Whether a statement of this depth, after that row of the tree, could never run.
  [[nodiscard]] static bool is_dead_end(const LineTree& tree, std::size_t row, int depth);
  [[nodiscard]] Tail tail_at(std::size_t gap) const;
  [[nodiscard]] int depth_at(std::size_t file_row) const;

  const LineTree& file_;
  const Block& block_;
  NamedPlace named_;
  std::vector<Tail> tails_;
  std::vector<float> leaving_;
  std::vector<std::size_t> functions_;  ///< For each gap, the outermost such function.
  std::size_t first_import_ = 0;
};

}  // namespace stet::patch
