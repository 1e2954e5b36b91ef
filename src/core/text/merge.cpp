#include "core/text/merge.h"

#include <algorithm>

#include "core/text/diff.h"

namespace stet {
namespace {

/// Reads one side's splices in order.
class MergedSide {
 public:
  MergedSide(std::string_view base, std::string_view text) : changes_(diff_phrases(base, text)) {}

  [[nodiscard]] const Splice* next() const {
    return taken_ < changes_.splices().size() ? &changes_.splices()[taken_] : nullptr;
  }
  /// Takes the next splice if it meets `region`, which then covers it.
  bool take_into(Span& region) {
    if (next() == nullptr || !(next()->span == region || next()->span.overlaps(region))) return false;
    region.end = std::max(region.end, next()->span.end);
    ++taken_;
    return true;
  }
  /// Where an offset of the base lies in this side, if it follows the splices taken and precedes the others.
  [[nodiscard]] std::size_t place_of(std::size_t offset) const {
    return taken_ == 0 ? offset
                       : changes_.span_after(taken_ - 1).end + offset - changes_.splices()[taken_ - 1].span.end;
  }

 private:
  ChangeSet changes_;
  std::size_t taken_ = 0;
};

}  // namespace

std::string Merge::yielding(std::string_view mine) const {
  std::vector<Splice> splices = incoming.splices();
  for (const Conflict& conflict : conflicts) splices.push_back({conflict.span, conflict.theirs});
  return ChangeSet::from(std::move(splices)).value().apply(mine);
}

Merge merge_texts(std::string_view base, std::string_view mine, std::string_view theirs) {
  Merge merge;
  MergedSide me(base, mine);
  MergedSide them(base, theirs);
  while (them.next() != nullptr) {
    Span region = me.next() == nullptr ? them.next()->span : std::min(me.next()->span, them.next()->span);
    Span my_span{me.place_of(region.begin)};
    Span their_span{them.place_of(region.begin)};
    while (me.take_into(region) || them.take_into(region)) {
    }
    my_span.end = me.place_of(region.end);
    their_span.end = them.place_of(region.end);
    const std::string_view was = region.in(base);
    const std::string_view their_words = their_span.in(theirs);
    if (their_words == was || their_words == my_span.in(mine)) continue;
    if (my_span.in(mine) == was) {
      merge.incoming.append({my_span, std::string(their_words)});
    } else {
      merge.conflicts.push_back({my_span, std::string(their_words), std::string(was)});
    }
  }
  return merge;
}

}  // namespace stet
