#include "core/fence/follower.h"

#include <algorithm>
#include <map>
#include <string>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

using outline::Block;
using outline::OutlinedText;

const Block* nearest_named(const OutlinedText& text, const Block* block) {
  while (block != nullptr && block->name.empty()) block = text.parent_of(*block);
  return block;
}

/// `span` less the whole blank lines at its ends.
Span without_blank_lines(std::string_view text, Span span) {
  const auto is_blank_within = [&](Span line) { return span.contains(line) && is_blank(line.in(text)); };
  while (!span.empty() && is_blank_within(line_around(text, span.begin)))
    span.begin = line_around(text, span.begin).end;
  while (!span.empty() && is_blank_within(line_around(text, span.end - 1)))
    span.end = line_around(text, span.end - 1).begin;
  return span;
}

/// Beside a look-alike, a new block can also be written as its own tail and the other's head, in the middle of the
/// other. Of the insertions within `room` that give the same text, this is the one that splits the fewest blocks.
Splice between_blocks(const OutlinedText& file, const Splice& insertion, Span room) {
  const std::string_view text = file.text();
  const std::string_view added = insertion.text;
  const std::size_t point = insertion.span.begin;
  const auto blocks_split = [&](std::size_t at) {
    std::size_t count = 0;
    for (const Block* block = file.outline().innermost_around({at, at}); block != nullptr;
         block = file.parent_of(*block)) {
      count += block->span.begin < at ? 1 : 0;
    }
    return count;
  };
  // How far the added text is rotated when it goes in at `at`.
  const auto turn_at = [&](std::size_t at) { return (at + added.size() - point % added.size()) % added.size(); };
  Span reach{point, point};
  while (reach.begin > room.begin && text[reach.begin - 1] == added[turn_at(reach.begin - 1)]) --reach.begin;
  while (reach.end < room.end && text[reach.end] == added[turn_at(reach.end)]) ++reach.end;
  std::size_t best = point;
  for (std::size_t at = reach.begin; at <= reach.end; ++at) {
    if ((at == 0 || text[at - 1] == '\n') && blocks_split(at) < blocks_split(best)) best = at;
  }
  return {{best, best}, std::string(added.substr(turn_at(best))).append(added.substr(0, turn_at(best)))};
}

/// The blocks that a set of insertions become part of. At a block's edge only the result shows whether a line continues
/// that block, decorates the next, or stands between them.
class InsertionHomes {
 public:
  InsertionHomes(const OutlinedText& text, ChangeSet change) : text_(text), change_(std::move(change)) {}

  const Block* of(const Splice& insertion) {
    const std::size_t point = insertion.span.begin;
    if (!is_blank(insertion.text)) {
      const std::size_t end_above = trim_end(text_.text().substr(0, point)).size();
      for (const std::size_t at : {std::max<std::size_t>(end_above, 1) - 1, point}) {
        const Block* block = text_.outline().innermost_around({at, at});
        for (; block != nullptr && !block->span.overlaps(insertion.span); block = text_.parent_of(*block)) {
          if (takes_in(*block, insertion)) return block;
        }
      }
    }
    const Block* around = text_.outline().innermost_around(insertion.span);
    while (around != nullptr && !around->span.overlaps(insertion.span)) around = text_.parent_of(*around);
    return around;
  }

 private:
  bool takes_in(const Block& block, const Splice& insertion) {
    if (!result_) {
      changed_ = change_.apply(text_.text());
      result_.emplace(text_, change_, changed_);
    }
    const std::size_t first_word =
        change_.map(insertion.span.begin, Side::Before) + insertion.text.size() - trim_start(insertion.text).size();
    const std::size_t head = change_.map(block.head.begin, Side::After);
    const Block* around = result_->outline().innermost_around({first_word, first_word});
    while (around != nullptr && (around->kind != block.kind || around->head.begin != head))
      around = result_->parent_of(*around);
    return around != nullptr;
  }

  const OutlinedText& text_;
  ChangeSet change_;
  std::string changed_;
  std::optional<OutlinedText> result_;
};

}  // namespace

Follower::Follower(std::string_view name, std::string_view before, std::string_view now)
    : plain_before_(before),
      plain_now_(now),
      before_(name, plain_before_.text()),
      now_(name, plain_now_.text()),
      counterparts_(before_, now_) {}

std::vector<std::optional<Splice>> Follower::carry(const ChangeSet& change, SamePoint same_point) {
  std::vector<Splice> splices = in_plain_text(change);
  for (std::size_t i = 0; i < splices.size(); ++i) {
    if (!splices[i].span.empty() || std::ranges::count(splices[i].text, '\n') < 2) continue;
    const Span room{i == 0 ? 0 : splices[i - 1].span.end,
                    i + 1 == splices.size() ? before_.text().size() : splices[i + 1].span.begin};
    splices[i] = between_blocks(before_, splices[i], room);
  }
  InsertionHomes old_homes(before_, ChangeSet::from(splices).value_or(ChangeSet()));
  std::vector<const Block*> homes(splices.size());
  std::vector<std::optional<Splice>> carried(splices.size());
  for (std::size_t i = 0; i < splices.size(); ++i) {
    const Splice& splice = splices[i];
    std::optional<Span> place;
    if (splice.span.empty() && splice.text.empty()) {
      place = {now_.text().size(), now_.text().size()};  // It only adds or removes the final line break.
    } else if (splice.span.empty()) {
      bool is_lost = false;
      homes[i] = followed_home(old_homes.of(splice), is_lost);
      if (!is_lost) place = place_of_insertion(splice, homes[i], same_point);
    } else {
      place = place_of_replacement(splice);
    }
    if (place) carried[i] = {*place, splice.text};
  }
  drop_strays(carried, homes);
  for (std::size_t i = 0; i < splices.size(); ++i) {
    if (carried[i]) carried[i] = in_real_text(change.splices()[i], std::move(*carried[i]));
  }
  return carried;
}

ChangeSet Follower::not_yet_made(const ChangeSet& change) {
  const std::vector<Splice> splices = in_plain_text(change);
  InsertionHomes old_homes(before_, ChangeSet::from(splices).value_or(ChangeSet()));
  std::map<const Block*, ChangeSet> made_within;
  ChangeSet rest;
  for (std::size_t i = 0; i < splices.size(); ++i) {
    const auto& [span, text] = splices[i];
    const Block* home = span.empty() ? old_homes.of(splices[i]) : before_.outline().innermost_around(span);
    while (home != nullptr && (!home->span.contains(span) || counterparts_.of(*home) == nullptr))
      home = before_.parent_of(*home);
    const auto [made, is_new] = made_within.try_emplace(home);
    if (is_new) {
      made->second = home == nullptr
                         ? diff_phrases(before_.text(), now_.text())
                         : diff_phrases(home->span.in(before_.text()), counterparts_.of(*home)->span.in(now_.text()));
    }
    const std::size_t begin = home == nullptr ? 0 : home->span.begin;
    const Splice within{{span.begin - begin, span.end - begin}, text};
    if (std::ranges::count(made->second.splices(), within) == 0) rest.append(change.splices()[i]);
  }
  return rest;
}

std::vector<Splice> Follower::in_plain_text(const ChangeSet& change) const {
  std::vector<Splice> splices;
  for (const Splice& splice : change.splices()) splices.push_back(plain_before_.to_plain(splice));
  return splices;
}

/// A paragraph or a simple statement that has been edited has nothing to be known by, and is looked for in its parent.
const Block* Follower::followed_home(const Block* home, bool& is_lost) {
  if (home == nullptr || counterparts_.of(*home) != nullptr) return home;
  const Block* parent = before_.parent_of(*home);
  is_lost = !home->name.empty() || !counterparts_.old_children_of(home).empty() ||
            (parent != nullptr && counterparts_.of(*parent) == nullptr);
  return parent;
}

std::optional<Span> Follower::place_of_replacement(const Splice& splice) {
  const std::string_view text = before_.text();
  Span core = without_blank_lines(text, splice.span);
  if (core.empty()) core = splice.span;
  bool is_lost = false;
  const Block* home = followed_home(before_.outline().innermost_around(core), is_lost);
  if (is_lost) return std::nullopt;
  const auto found = counterparts_.follow_within(home, {core, splice.text});
  if (!found) return std::nullopt;

  // A block takes as many blank lines along as it did, from its other side if it is now the first or the last.
  Span place = *found;
  const auto widen = [&](Side side, std::size_t lines) {
    for (; lines > 0 && (side == Side::After ? place.end < now_.text().size() : place.begin > 0); --lines) {
      const Span line = line_around(now_.text(), side == Side::After ? place.end : place.begin - 1);
      if (!is_blank(line.in(now_.text()))) return std::size_t{0};
      place = {std::min(place.begin, line.begin), std::max(place.end, line.end)};
    }
    return splice.text.empty() ? lines : 0;
  };
  const std::size_t left_below = widen(Side::After, split_lines(Span{core.end, splice.span.end}.in(text)).size());
  widen(Side::After,
        widen(Side::Before, split_lines(Span{splice.span.begin, core.begin}.in(text)).size() + left_below));
  return place;
}

std::optional<Span> Follower::place_of_insertion(const Splice& splice, const Block* home, SamePoint same_point) {
  Splice within = splice;
  // Blank lines may lie between a block and the text that continues it.
  const std::string_view gap = home != nullptr && splice.span.begin > home->span.end
                                   ? Span{home->span.end, splice.span.begin}.in(before_.text())
                                   : "";
  within.span = {splice.span.begin - gap.size(), splice.span.begin - gap.size()};
  const auto found = counterparts_.follow_within(home, within, same_point);
  if (!found) return found.error() == Lost::Reordered ? beside_its_neighbour(splice.span.begin, home) : std::nullopt;
  const std::size_t point = found->begin + (now_.text().substr(found->begin).starts_with(gap) ? gap.size() : 0);
  return Span{point, point};
}

/// Among definitions that have changed places, a new one stays with the neighbour that it touched.
std::optional<Span> Follower::beside_its_neighbour(std::size_t point, const Block* home) {
  const auto& siblings = counterparts_.old_children_of(home);
  for (const Block* sibling : siblings) {
    const bool is_above = sibling->span.end == point;
    if (sibling->name.empty() || (!is_above && sibling->span.begin != point)) continue;
    const Block* now = counterparts_.of(*sibling);
    if (now == nullptr) continue;
    return is_above ? Span{now->span.end, now->span.end} : Span{now->span.begin, now->span.begin};
  }
  return std::nullopt;
}

/// In the result, each insertion must be part of the same named block as it would have been.
void Follower::drop_strays(std::vector<std::optional<Splice>>& carried, const std::vector<const Block*>& homes) {
  std::vector<Splice> splices;
  for (const auto& splice : carried) {
    if (splice) splices.push_back(*splice);
  }
  auto change = ChangeSet::from(std::move(splices));
  if (!change) {
    std::ranges::fill(carried, std::nullopt);
    return;
  }
  InsertionHomes new_homes(now_, std::move(*change));
  for (std::size_t i = 0; i < carried.size(); ++i) {
    if (!carried[i] || !carried[i]->span.empty() || is_blank(carried[i]->text)) continue;
    const Block* wanted = homes[i] != nullptr ? nearest_named(now_, counterparts_.of(*homes[i])) : nullptr;
    if (nearest_named(now_, new_homes.of(*carried[i])) != wanted) carried[i].reset();
  }
}

Splice Follower::in_real_text(const Splice& original, Splice carried) const {
  const std::string_view before = plain_before_.real();
  bool final_break = plain_now_.ends_in_line_break();
  const bool was_last = original.span.end == before.size();
  if (was_last && final_break == plain_before_.ends_in_line_break()) {
    const std::string_view tail = original.text.empty() ? before.substr(0, original.span.begin) : original.text;
    final_break = tail.empty() || !ending_of(tail).empty();
  }
  Splice real = plain_now_.to_real(std::move(carried), final_break);
  const bool has_same_ends =
      ending_near(before, original.span.begin) == ending_near(plain_now_.real(), real.span.begin);
  if (has_same_ends && with_endings(original.text, "\n") == with_endings(real.text, "\n")) real.text = original.text;
  return real;
}

std::vector<Span> Follower::places_of(Span marked) {
  const Span plain = plain_before_.to_plain(marked);
  const std::size_t end = marked.end == plain_before_.real().size() ? before_.text().size() : plain.end;
  std::vector<Span> places;
  std::size_t done = plain.begin;
  bool is_whole = true;
  for (const Block& block : before_.blocks()) {
    if (block.own_begin < done || block.span.end > end) continue;
    const Block* now = counterparts_.of(block);
    is_whole &=
        now != nullptr && (block.span.begin < done || is_blank(Span{done, block.span.begin}.in(before_.text())));
    if (now != nullptr) places.push_back(plain_now_.to_real(now->span));
    done = block.span.end;
  }
  if (places.empty() || !is_whole || !is_blank(Span{done, end}.in(before_.text()))) {
    places.push_back(plain_now_.to_real(diff_lines(before_.text(), now_.text()).map(plain)));
  }
  return places;
}

}  // namespace stet::fence
