#include "jobs/landing/block_pairs.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "core/base/strings.h"
#include "core/fence/counterparts.h"
#include "core/text/byte_pairs.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"

namespace stet::landing {
namespace {

/// One side of what lies between two cuts: its lines, in which each lone block has been joined into one item.
struct Items {
  std::vector<std::string_view> texts;
  std::vector<bool> are_blocks;

  /// `lone` gives the ends of the blocks that have no partner, by their starts.
  Items(std::string_view text, Span part, const std::map<std::size_t, std::size_t>& lone) {
    for (std::size_t at = part.begin; at < part.end;) {
      const auto block = lone.find(at);
      const bool is_block = block != lone.end() && block->second > at && block->second <= part.end;
      Span item{at, is_block ? block->second : line_around(text, at).end};
      const bool takes_gap_above = is_block && !is_blank(line_around(text, item.end - 1).in(text));
      for (; takes_gap_above && !texts.empty() && is_blank(texts.back()); texts.pop_back(), are_blocks.pop_back()) {
        item.begin -= texts.back().size();
      }
      texts.push_back(item.in(text));
      are_blocks.push_back(is_block);
      at = item.end;
    }
  }

  /// Joins the items from `next` on: one block, or the lines up to the next block.
  std::string take(std::size_t& next, std::size_t end) const {
    if (next < end && are_blocks[next]) return std::string(texts[next++]);
    std::string lines;
    while (next < end && !are_blocks[next]) lines += texts[next++];
    return lines;
  }
};

void append_differences(ChangeSet& change, std::size_t begin, const Items& old, const Items& now) {
  std::size_t i = 0;
  for (const DiffRun& run : diff_items(old.texts, now.texts)) {
    while (i < run.old_begin) begin += old.texts[i++].size();
    for (std::size_t j = run.new_begin; i < run.old_end || j < run.new_end;) {
      const bool deletes_block = i < run.old_end && old.are_blocks[i];
      const bool inserts_block = !deletes_block && j < run.new_end && now.are_blocks[j];
      const Span removed{begin, begin + (inserts_block ? 0 : old.take(i, run.old_end).size())};
      change.append({removed, deletes_block ? "" : now.take(j, run.new_end)});
      begin = removed.end;
    }
  }
}

/// Whether a block without a name has less in common with `now` than a sibling has that is still without a partner.
bool has_rival(const BlockPairs& pairs, const outline::OutlinedText& before, const outline::Block& old,
               std::string_view now) {
  if (!old.name.empty() || old.span.in(before.text()) == now) return false;
  const BytePairs new_pairs(now);
  const auto likeness = [&](const outline::Block& block) {
    return new_pairs.overlap(BytePairs(block.span.in(before.text())));
  };
  const double own = likeness(old);
  return std::ranges::any_of(before.outline().children_of(before.parent_of(old)), [&](const outline::Block* other) {
    return other->name.empty() && other->kind == old.kind && pairs.of(*other) == nullptr && likeness(*other) > own;
  });
}

/// Whether a notebook's cell that defines something has no name and no statement in common with `now`.
bool is_another_cell(const outline::OutlinedText& before, const outline::Block& old, const outline::OutlinedText& after,
                     const outline::Block& now) {
  if (!notebook::cell_opened_by(old.head.in(before.text()))) return false;
  const auto parts = before.outline().children_of(&old);
  const auto new_parts = after.outline().children_of(&now);
  const auto is_named = [](const outline::Block* part) { return !part->name.empty(); };
  const auto are_same = [&](const outline::Block* part, const outline::Block* other) {
    return is_named(part) ? part->name == other->name : part->span.in(before.text()) == other->span.in(after.text());
  };
  return std::ranges::any_of(parts, is_named) && std::ranges::find_first_of(parts, new_parts, are_same) == parts.end();
}

}  // namespace

BlockPairs::BlockPairs(const outline::OutlinedText& before, const outline::OutlinedText& after,
                       std::span<const fence::Mark> locks)
    : before_(before), after_(after), cuts_{{0, 0}, {before.text().size(), after.text().size()}} {
  fence::Counterparts counterparts(before, after);
  for (const bool is_locked : {true, false}) {
    for (const outline::Block& old : before.blocks()) {
      const auto bears_on_it = [&](const fence::Mark& lock) { return lock.span.overlaps(old.span); };
      if (std::ranges::any_of(locks, bears_on_it) != is_locked) continue;
      const outline::Block* now = counterparts.of(old);
      const outline::Block* parent = before.parent_of(old);
      // What has left a locked block that is gone is new text. The block must not come back around it.
      const auto holds_parent = [&](const fence::Mark& lock) { return lock.span.contains(parent->span); };
      const bool has_moved_out = now != nullptr && now->level < old.level && parent != nullptr &&
                                 of(*parent) == nullptr && std::ranges::any_of(locks, holds_parent);
      if (!has_moved_out) pair(old, now);
    }
  }
  for (const outline::Block& old : before.blocks()) {
    if (old.name.empty() && of(old) == nullptr) pair_by_likeness(old);
  }
}

const outline::Block* BlockPairs::of(const outline::Block& old) const {
  const auto found = partners_.find(&old);
  return found == partners_.end() ? nullptr : found->second;
}

bool BlockPairs::has_all_parts(const outline::Block& old) const {
  return std::ranges::all_of(before_.outline().children_of(&old),
                             [&](const outline::Block* part) { return of(*part) != nullptr && has_all_parts(*part); });
}

bool BlockPairs::fits(std::pair<std::size_t, std::size_t> cut) const {
  const auto next = cuts_.lower_bound(cut);
  return next != cuts_.end() && next->second >= cut.second &&
         (next == cuts_.begin() || std::prev(next)->second <= cut.second);
}

void BlockPairs::pair(const outline::Block& old, const outline::Block* now) {
  if (now == nullptr || partners_.contains(now)) return;
  const auto edges = {
      std::pair(old.span.begin, now->span.begin), {old.own_begin, now->own_begin}, {old.span.end, now->span.end}};
  if (!std::ranges::all_of(edges, [&](const auto& cut) { return fits(cut); })) return;
  if (has_rival(*this, before_, old, now->span.in(after_.text())) || is_another_cell(before_, old, after_, *now))
    return;
  cuts_.insert(edges);
  partners_.insert({{&old, now}, {now, &old}});
}

/// A block without a name that is rewritten where it stands is still that block.
void BlockPairs::pair_by_likeness(const outline::Block& old) {
  const outline::Block* parent = before_.parent_of(old);
  if (parent != nullptr && of(*parent) == nullptr) return;
  const BytePairs old_pairs(old.span.in(before_.text()));
  std::pair<double, const outline::Block*> best{-1, nullptr};
  for (const outline::Block* now : after_.outline().children_of(parent != nullptr ? of(*parent) : nullptr)) {
    if (now->kind != old.kind || partners_.contains(now) || !fits({old.span.begin, now->span.begin})) continue;
    const double likeness = old_pairs.overlap(BytePairs(now->span.in(after_.text())));
    if (likeness > best.first) best = {likeness, now};
  }
  pair(old, best.second);
}

ChangeSet BlockPairs::diff() const {
  const auto lone_blocks_of = [&](const outline::OutlinedText& text) {
    std::map<std::size_t, std::size_t> lone;
    const auto add_children_of = [&](const outline::Block* parent) {
      const auto children = text.outline().children_of(parent);
      const auto paired = std::ranges::find_if(children, [&](const auto* child) { return of(*child) != nullptr; });
      for (auto child = children.begin(); child != children.end(); ++child) {
        if (of(**child) != nullptr) continue;
        // Those that open their parent are set off from what follows.
        const Span span = (*child)->span;
        const Span gap{span.end, child < paired && paired != children.end() ? child[1]->span.begin : span.end};
        lone.emplace(span.begin, is_blank(gap.in(text.text())) ? gap.end : span.end);
      }
    };
    add_children_of(nullptr);
    for (const outline::Block& block : text.blocks()) {
      if (of(block) != nullptr) add_children_of(&block);
    }
    return lone;
  };
  const auto gone = lone_blocks_of(before_);
  const auto added = lone_blocks_of(after_);
  ChangeSet change;
  for (auto from = cuts_.begin(), to = std::next(from); to != cuts_.end(); from = to++) {
    const Span old{from->first, to->first};
    const Span now{from->second, to->second};
    if (old.in(before_.text()) == now.in(after_.text())) continue;
    append_differences(change, old.begin, Items(before_.text(), old, gone), Items(after_.text(), now, added));
  }
  return change;
}

}  // namespace stet::landing
