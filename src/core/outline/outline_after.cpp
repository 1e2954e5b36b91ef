// An outline after a change, for the cost of the top-level blocks around it.
#include <algorithm>

#include "core/outline/builder.h"

namespace stet::outline {
namespace {

/// Top-level blocks to parse again. The first and the last are untouched, so that a parse can start at the one and is
/// seen to be in step again at the other.
struct Stretch {
  Span span;
  const Block* last = nullptr;  ///< Null at the end of the text.
};

std::vector<Stretch> stretches_around(const ChangeSet& change, const std::vector<Block>& blocks, std::size_t size) {
  std::vector<const Block*> tops;
  for (const Block& block : blocks) {
    if (!block.parent && block.kind != BlockKind::Comment && block.conditions == 0) tops.push_back(&block);
  }
  std::vector<Stretch> stretches;
  for (const Splice& splice : change.splices()) {
    const auto above =
        std::ranges::partition_point(tops, [&](auto* top) { return top->span.end <= splice.span.begin; });
    const auto below = std::ranges::partition_point(tops, [&](auto* top) { return top->span.begin < splice.span.end; });
    Stretch stretch{{above == tops.begin() ? 0 : (*std::prev(above))->span.begin, size}};
    if (below != tops.end() && (*below)->span.end < size) stretch = {{stretch.span.begin, (*below)->span.end}, *below};
    if (!stretches.empty() && stretch.span.begin <= stretches.back().span.end) {
      stretch.span.begin = stretches.back().span.begin;
      stretches.pop_back();
    }
    stretches.push_back(stretch);
  }
  return stretches;
}

/// Appends a run of whole top-level blocks, the first of which is `from[first]` and now begins at `begin`.
void append_moved(std::vector<Block>& all, const std::vector<Block>& from, std::size_t first, std::size_t last,
                  std::size_t begin, const LineIndex& index) {
  if (first == last) return;
  // Unsigned sums wrap, so these move a block up as well as down.
  const std::size_t bytes = begin - from[first].span.begin;
  const std::size_t lines = index.line_of(begin) - from[first].lines.first;
  const std::size_t places = all.size() - first;
  for (std::size_t i = first; i < last; ++i) {
    Block& block = all.emplace_back(from[i]);
    for (auto* offset : {&block.span.begin, &block.span.end, &block.head.begin, &block.head.end, &block.own_begin}) {
      *offset += bytes;
    }
    for (auto* line : {&block.lines.first, &block.lines.last, &block.head_line}) *line += lines;
    if (block.parent) *block.parent += places;
  }
}

}  // namespace

Outline Outline::after(const Language& language, const ChangeSet& change, std::string_view changed) const {
  if (parsed_cleanly_as_ != &language || language.traits.is_json || change.empty()) return {language, changed};
  const Span last_change = change.span_after(change.splices().size() - 1);
  const std::size_t size = change.splices().back().span.end + (changed.size() - last_change.end);
  const LineIndex index(changed);
  Outline result;
  result.parsed_cleanly_as_ = &language;
  result.blocks_.reserve(blocks_.size());
  std::size_t next = 0;
  const auto first_from = [&](std::size_t offset) {
    return static_cast<std::size_t>(
        std::ranges::partition_point(blocks_, [&](const Block& b) { return b.span.begin < offset; }) - blocks_.begin());
  };
  const auto copy_up_to = [&](std::size_t end) {
    if (next < end)
      append_moved(result.blocks_, blocks_, next, end, change.map(blocks_[next].span.begin, Side::After), index);
  };
  for (const auto& [span, last] : stretches_around(change, blocks_, size)) {
    const Span now{change.map(span.begin, Side::Before), change.map(span.end, Side::After)};
    Outline part(language, now.in(changed));
    if (now.size() == changed.size()) return part;
    const auto top = std::find_if(part.blocks_.rbegin(), part.blocks_.rend(), [](const Block& b) { return !b.parent; });
    const bool is_in_step =
        last == nullptr || (top != part.blocks_.rend() && top->conditions == 0 && top->span.end == now.size() &&
                            top->own_span().size() == last->own_span().size());
    if (part.parsed_cleanly_as_ == nullptr || !is_in_step) return {language, changed};
    copy_up_to(first_from(span.begin));
    if (!part.blocks_.empty()) {
      append_moved(result.blocks_, part.blocks_, 0, part.blocks_.size(), now.begin + part.blocks_.front().span.begin,
                   index);
    }
    next = first_from(span.end);
  }
  copy_up_to(blocks_.size());
  assign_ids(result.blocks_);
  return result;
}

}  // namespace stet::outline
