#include "core/text/merge.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/diff.h"

namespace stet {
namespace {

bool is_gap(std::string_view text, std::size_t at) { return at >= text.size() || is_blank(text.substr(at, 1)); }
bool follows_gap(std::string_view text, std::size_t at) { return at == 0 || is_gap(text, at - 1); }

/// Reads one side's splices in order.
class MergedSide {
 public:
  MergedSide(std::string_view base, std::string_view text)
      : base_(base), text_(text), changes_(diff_phrases(base, text)) {}

  [[nodiscard]] const Splice* next() const {
    return taken_ < changes_.splices().size() ? &changes_.splices()[taken_] : nullptr;
  }
  /// Takes the next splice if it meets `region`, which then covers it.
  bool take_into(Span& region, const MergedSide& other) {
    if (next() == nullptr) return false;
    const Span span = next()->span;
    if (span != region && !span.overlaps(region) && !shares_a_word_with(other)) return false;
    region.end = std::max(region.end, span.end);
    ++taken_;
    return true;
  }
  /// Where an offset of the base lies in this side, if it follows the splices taken and precedes the others.
  [[nodiscard]] std::size_t place_of(std::size_t offset) const {
    return taken_ == 0 ? offset
                       : changes_.span_after(taken_ - 1).end + offset - changes_.splices()[taken_ - 1].span.end;
  }

 private:
  /// Whether the next splice begins where the other side's last one ends, within a word, or so that two would join.
  [[nodiscard]] bool shares_a_word_with(const MergedSide& other) const {
    const std::size_t seam = next()->span.begin;
    if (other.taken_ == 0 || other.changes_.splices()[other.taken_ - 1].span.end != seam) return false;
    const bool was_between_words = follows_gap(base_, seam) || is_gap(base_, seam);
    return !was_between_words || !(follows_gap(other.text_, other.place_of(seam)) || is_gap(text_, place_of(seam)));
  }

  std::string_view base_;
  std::string_view text_;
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
    while (me.take_into(region, them) || them.take_into(region, me)) {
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
