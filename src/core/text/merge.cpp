#include "core/text/merge.h"

#include <algorithm>
#include <optional>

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

/// Where `part` lies in `text`, if it does so once.
std::optional<Span> only_place_of(std::string_view part, std::string_view text) {
  const std::size_t at = text.find(part);
  return at == std::string_view::npos || at != text.rfind(part) ? std::nullopt
                                                                : std::optional(Span{at, at + part.size()});
}

/// One side moved whole lines, and the other changed them: the change goes where they went. Whether that was so.
bool follow_move(Merge& merge, const Conflict& conflict, std::string_view base, std::string_view mine) {
  const std::string_view lines = trim(conflict.was);
  if (!conflict.was.contains('\n') || lines.empty() || !only_place_of(lines, base)) return false;
  std::vector<Splice> splices = merge.incoming.splices();
  if (is_blank(conflict.theirs)) {
    const auto holds_them = [&](const Splice& splice) { return only_place_of(lines, splice.text).has_value(); };
    if (std::ranges::count_if(splices, holds_them) != 1) return false;
    std::string& moved = std::ranges::find_if(splices, holds_them)->text;
    moved.replace(moved.find(lines), lines.size(), trim(conflict.span.in(mine)));
    splices.push_back({conflict.span, conflict.theirs});
  } else {
    const auto moved = is_blank(conflict.span.in(mine)) ? only_place_of(lines, mine) : std::nullopt;
    const auto is_there = [&](const Conflict& other) { return other.span.touches(*moved); };
    if (!moved || std::ranges::any_of(merge.conflicts, is_there)) return false;
    splices.push_back({*moved, std::string(trim(conflict.theirs))});
  }
  const auto incoming = ChangeSet::from(std::move(splices));
  if (incoming) merge.incoming = *incoming;
  return incoming.has_value();
}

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
  for (auto conflict = merge.conflicts.begin(); conflict != merge.conflicts.end();)
    conflict = follow_move(merge, *conflict, base, mine) ? merge.conflicts.erase(conflict) : conflict + 1;
  return merge;
}

}  // namespace stet
