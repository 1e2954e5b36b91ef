// Lays a plain block over its file.
//
//      the file                 the block                  the cheapest script
//   1  class Cart {             class Cart {               match    -12    a definition of the same name
//   2    add(item) {              // ... existing ...      skip       0    free under an elision
//   3      items.push(item);                               skip       0
//   4    }                                                 skip       0
//   5    total() {                total() {                match    -10
//   6      const sum = add(all);    const sum = add(all);  match     -6    a row that the file has once
//   7      log(sum);                                       delete     3
//   8      return sum;              return round(sum);     revise    -5    both are the `return`
//   9    }                        }                        match   -0.5
//  10  }                        }                          match     -4
//
// Every way of walking down both texts is a script of match, revise, insert, delete and skip, and costs.h prices each
// step. The search keeps the cheapest few scripts *that give different text*. Here the next one keeps row 8 and
// inserts the new `return` with a `}` of its own, which leaves row 8 without a head. It costs far more, so the first is
// written. Had the block ended at `audit(sum);` with an elision below it, then to revise row 7 and to insert above it
// would cost about the same, and both readings would be shown.
//
// The trees enter as depths. With the block's margin fixed, a row matches at its own depth, a skip stays inside the
// block that the sketch has open, and new rows neither adopt nor orphan the file's. Each likely margin is tried.
//
// It is a dynamic programme over (row of the block, row of the file, margin, kind of the last step). Rare rows seed
// it: stretches of the file far from any seed are passed in one step, and long equal runs are taken as they are.
#pragma once
#include <cstddef>
#include <vector>

#include "core/patch/sketch/block.h"
#include "core/patch/sketch/pairing.h"

namespace stet::patch {

struct Step {
  enum class Kind { Match, Revise, Insert, Delete, Skip };
  Kind kind = Kind::Match;
  std::size_t row = 0;       ///< Of the block. For Delete and Skip, the one that comes next.
  std::size_t file_row = 0;  ///< For Insert, the one that comes next.
  std::size_t file_end = 0;  ///< The file's row after the step.
  int shift = 0;             ///< What the file's indent has more than the block's.

  [[nodiscard]] bool takes_row() const { return kind <= Kind::Insert; }
  [[nodiscard]] bool takes_away() const { return kind == Kind::Revise || kind == Kind::Delete; }
};

struct Script {
  std::vector<Step> steps;
  float cost = 0;
  std::size_t unplaced = kNoRow;   ///< A row of a piece that nothing places.
  std::size_t loose_end = kNoRow;  ///< A row that is plainly context, yet not matched.
  bool is_torn = false;            ///< The edge of some piece does not fit the tree.
};

/// Where the prose puts a piece that no row places: above this row of the file, at this indent.
struct NamedPlace {
  std::size_t row = kNoRow;
  int indent = 0;
  std::size_t container = kNoRow;  ///< The class or key that it is said to go in.
};

/// Cheapest first. At most this many are given, and none that is far dearer than the first.
inline constexpr std::size_t kMostScripts = 4;
/// Empty if the texts are too long and too unlike to be searched.
[[nodiscard]] std::vector<Script> align(const LineTree& file, const Block& block, NamedPlace named, Evidence evidence);

}  // namespace stet::patch
