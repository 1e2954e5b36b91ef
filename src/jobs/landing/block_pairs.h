// Cuts the difference between two texts of a file at the edges of their blocks, so that putting back one block takes
// no other along.
//
//   before             after              The line diff has one hunk here. This gives two:
//   def test_a():      def test_a():
//       assert a()         assert True    a change inside test_a,
//                      def test_b():      and a new block.
//                          assert b()
#pragma once
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/fence/mark.h"
#include "core/outline/outlined_text.h"
#include "core/text/change_set.h"

namespace stet::landing {

/// Both texts must outlive it.
class BlockPairs {
 public:
  /// Where blocks have changed places, those of `locks` count as the ones that stayed.
  BlockPairs(const outline::OutlinedText& before, const outline::OutlinedText& after,
             std::span<const fence::Mark> locks);

  /// Null if the block is gone, or has moved past another.
  [[nodiscard]] const outline::Block* of(const outline::Block& old) const;
  [[nodiscard]] bool has_all_parts(const outline::Block& old) const;
  /// Splices of whole lines. A block that only one text has is a splice of its own, with the blank lines above it.
  [[nodiscard]] ChangeSet diff() const;

 private:
  void pair(const outline::Block& old, const outline::Block* now);
  void pair_by_likeness(const outline::Block& old);
  [[nodiscard]] bool fits(std::pair<std::size_t, std::size_t> cut) const;

  const outline::OutlinedText& before_;
  const outline::OutlinedText& after_;
  std::set<std::pair<std::size_t, std::size_t>> cuts_;               ///< An offset in each text. Both only rise.
  std::map<const outline::Block*, const outline::Block*> partners_;  ///< In both directions.
};

}  // namespace stet::landing
