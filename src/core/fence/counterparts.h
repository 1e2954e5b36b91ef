// Which block of a text that has been edited since is which of the text before.
//
// The first of these that points to exactly one block, and back to exactly this one, decides:
//   1. its name, among the children of its parent's counterpart;
//   2. its bytes, among the same;
//   3. its witnesses: those of its lines that occur once in each text. Only they show a rename, or a new parent;
//   4. the place of its first line among the lines around it.
#pragma once
#include <cstddef>
#include <expected>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/outline/outlined_text.h"
#include "core/text/line_follower.h"

namespace stet::fence {

/// Both texts have LF line ends, and must outlive it. A null block stands for the text as a whole.
class Counterparts {
 public:
  Counterparts(const outline::OutlinedText& before, const outline::OutlinedText& now);

  /// Null if it is gone, or cannot be told from another.
  [[nodiscard]] const outline::Block* of(const outline::Block& block);
  /// Where a splice that lies within `block`, which has a counterpart, goes now.
  [[nodiscard]] std::expected<Span, Lost> follow_within(const outline::Block* block, const Splice& splice,
                                                        SamePoint same_point = SamePoint::Clashes);
  [[nodiscard]] const std::vector<const outline::Block*>& old_children_of(const outline::Block* block);

 private:
  struct Witness {
    std::size_t before = 0;
    std::size_t now = 0;
  };
  using Blocks = std::vector<const outline::Block*>;
  using Children = std::map<const outline::Block*, Blocks>;

  [[nodiscard]] const outline::Block* find(const outline::Block& block);
  [[nodiscard]] const outline::Block* by_witnesses(const outline::Block& block, const outline::Block* parent_now,
                                                   bool has_parent_now);
  [[nodiscard]] const outline::Block* by_place(const outline::Block& block, const Blocks& candidates);
  void gather_witnesses();

  const outline::OutlinedText& before_;
  const outline::OutlinedText& now_;
  Children children_before_;
  Children children_now_;
  std::map<const outline::Block*, const outline::Block*> found_;
  std::map<const outline::Block*, LineFollower> followers_;
  std::optional<std::vector<Witness>> witnesses_;  ///< In their old order.
  std::unordered_set<std::string_view> old_lines_;
};

}  // namespace stet::fence
