#include "core/text/line_follower.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet {
namespace {

/// Whether `other` carries on a line that `change` takes away, so that its text would end up on another line.
bool strands_text(std::string_view base, const ChangeSet& change, const ChangeSet& other) {
  return std::ranges::any_of(change.splices(), [&](const Splice& splice) {
    const std::string_view removed = splice.span.in(base);
    if (!removed.contains('\n')) return false;
    const auto inserts_mid_line = [&](std::size_t at) {
      const auto found = std::ranges::lower_bound(other.splices(), Span{at, at}, {}, &Splice::span);
      if (found == other.splices().end() || found->span != Span{at, at}) return false;
      return at == splice.span.end ? !removed.ends_with('\n') && !found->text.starts_with(ending_near(base, at))
                                   : line_around(base, at).begin == at && !found->text.ends_with('\n');
    };
    return inserts_mid_line(splice.span.begin) || inserts_mid_line(splice.span.end);
  });
}

bool is_of_whole_lines(std::string_view text, const Splice& splice) {
  const auto starts_line = [&](std::size_t at) { return at == 0 || text[at - 1] == '\n'; };
  return starts_line(splice.span.begin) && starts_line(splice.span.end) &&
         (splice.text.empty() || splice.text.ends_with('\n'));
}

std::optional<Span> place_by_diff(std::string_view before, std::string_view now, const Splice& splice, MatchFrom from) {
  const ChangeSet typing =
      is_of_whole_lines(before, splice) ? diff_lines(before, now, from) : diff_phrases(before, now, from);
  const ChangeSet change(splice);
  const auto rebased = change.rebase(typing);
  if (!rebased || strands_text(before, change, typing) || strands_text(before, typing, change)) return std::nullopt;
  return typing.map(splice.span);
}

std::optional<Span> place_by_both_diffs(std::string_view before, std::string_view now, const Splice& splice) {
  const auto place = place_by_diff(before, now, splice, MatchFrom::Start);
  return place == place_by_diff(before, now, splice, MatchFrom::End) ? place : std::nullopt;
}

/// If all that was typed is lines at this insertion's point, and they are not its own lines, the point after them.
std::optional<Span> place_after_typing(std::string_view before, std::string_view now, const Splice& splice) {
  if (!splice.span.empty() || !is_of_whole_lines(before, splice) || now.size() <= before.size()) return std::nullopt;
  const Span typed{splice.span.begin, splice.span.begin + now.size() - before.size()};
  const bool is_all = now.starts_with(before.substr(0, typed.begin)) && now.ends_with(before.substr(typed.begin));
  if (!is_all || typed.in(now).contains(trim(splice.text))) return std::nullopt;
  return Span{typed.end, typed.end};
}

}  // namespace

LineFollower::LineFollower(std::string_view before, std::string_view now) : before_(before), now_(now) {
  if (before == now) return;
  struct Sightings {
    std::size_t before = 0;
    std::size_t now = 0;
    Span place_now;
  };
  std::unordered_map<std::string_view, Sightings> seen;
  const auto old_lines = split_lines(before);
  for (const std::string_view line : old_lines) ++seen[line].before;
  for (const std::string_view line : split_lines(now)) {
    if (const auto known = seen.find(line); known != seen.end()) {
      ++known->second.now;
      known->second.place_now = span_of(line, now);
    }
  }
  landmarks_.emplace_back();
  for (const std::string_view line : old_lines) {
    const Sightings& count = seen[line];
    if (count.before == 1 && count.now == 1 && !is_blank(line))
      landmarks_.push_back({span_of(line, before), count.place_now});
  }
  landmarks_.push_back({{before.size(), before.size()}, {now.size(), now.size()}});
  std::vector<Landmark*> order;
  order.reserve(landmarks_.size());
  for (Landmark& landmark : landmarks_) order.push_back(&landmark);
  std::ranges::stable_sort(order, {}, &Landmark::now);
  for (std::size_t rank = 0; rank < order.size(); ++rank) order[rank]->rank_now = rank;
}

std::expected<LineFollower::Landmark, Lost> LineFollower::gap_around(Span lines) const {
  const auto first = landmarks_.begin() + 1;
  const auto last = landmarks_.end() - 1;
  const auto own =
      std::partition_point(first, last, [&](const Landmark& mark) { return mark.before.end <= lines.begin; });
  const auto below =
      std::partition_point(own, last, [&](const Landmark& mark) { return mark.before.begin < lines.end; });
  const auto above = own - 1;
  const auto own_between = static_cast<std::size_t>(std::count_if(own, below, [&](const Landmark& mark) {
    return above->rank_now < mark.rank_now && mark.rank_now < below->rank_now;
  }));
  if (below->rank_now != above->rank_now + own_between + 1) return std::unexpected(Lost::Reordered);
  return Landmark{{above->before.end, below->before.begin}, {above->now.end, below->now.begin}};
}

std::expected<Span, Lost> LineFollower::follow(const Splice& splice, SamePoint same_point) const {
  if (landmarks_.empty()) return splice.span;
  Span lines = splice.span;
  if (!is_of_whole_lines(before_, splice)) {
    lines = {line_around(before_, lines.begin).begin, line_around(before_, lines.end).end};
  }
  const auto gap = gap_around(lines);
  if (!gap) return std::unexpected(gap.error());
  const Splice inner{{splice.span.begin - gap->before.begin, splice.span.end - gap->before.begin}, splice.text};
  auto place = place_by_both_diffs(gap->before.in(before_), gap->now.in(now_), inner);
  if (!place && same_point == SamePoint::GoesAfter)
    place = place_after_typing(gap->before.in(before_), gap->now.in(now_), inner);
  if (!place) return std::unexpected(Lost::Edited);
  return Span{gap->now.begin + place->begin, gap->now.begin + place->end};
}

}  // namespace stet
