// The gate's second rule: a change is where it was approved. When its file has moved on, it follows its block or is
// lost.
//
//   before           now              the change of web's `1`
//   web:             db:
//     replicas: 1      replicas: 1    a diff would put it here
//   db:              web:
//     replicas: 1      replicas: 1    its home is web.replicas, so it goes here
#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "core/fence/counterparts.h"
#include "core/text/change_set.h"
#include "core/text/plain_lines.h"

namespace stet::fence {

/// Views the name and both texts, which must outlive it.
class Follower {
 public:
  Follower(std::string_view name, std::string_view before, std::string_view now);
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;

  /// For each splice of `change`, the same splice over the text as it is now; nothing if its place is gone or in doubt.
  /// Blocks may have changed places, so the results are in no order.
  [[nodiscard]] std::vector<std::optional<Splice>> carry(const ChangeSet& change, SamePoint same_point);
  /// Those splices of `change` that have not been made since, each in its own block. A look-alike does not count.
  [[nodiscard]] ChangeSet not_yet_made(const ChangeSet& change);
  /// Where the text of a mark is now. Its blocks may no longer lie together.
  [[nodiscard]] std::vector<Span> places_of(Span marked);

 private:
  [[nodiscard]] std::vector<Splice> in_plain_text(const ChangeSet& change) const;
  [[nodiscard]] const outline::Block* followed_home(const outline::Block* home, bool& is_lost);
  [[nodiscard]] std::optional<Span> place_of_replacement(const Splice& splice);
  [[nodiscard]] std::optional<Span> place_of_insertion(const Splice& splice, const outline::Block* home,
                                                       SamePoint same_point);
  [[nodiscard]] std::optional<Span> beside_its_neighbour(std::size_t point, const outline::Block* home);
  void drop_strays(std::vector<std::optional<Splice>>& carried, const std::vector<const outline::Block*>& homes);
  [[nodiscard]] Splice in_real_text(const Splice& original, Splice carried) const;

  PlainLines plain_before_;
  PlainLines plain_now_;
  outline::OutlinedText before_;
  outline::OutlinedText now_;
  Counterparts counterparts_;
};

}  // namespace stet::fence
