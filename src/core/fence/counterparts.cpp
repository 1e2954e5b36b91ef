#include "core/fence/counterparts.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

using outline::Block;
using outline::OutlinedText;

/// Its name without those of its parents, which may have been renamed.
std::string_view local_name(const OutlinedText& text, const Block& block) {
  const Block* scope = text.parent_of(block);
  while (scope != nullptr && scope->name.empty()) scope = text.parent_of(*scope);
  const bool is_scoped =
      scope != nullptr && block.kind != outline::BlockKind::Section && block.name.starts_with(scope->name);
  return std::string_view(block.name).substr(is_scoped ? scope->name.size() : 0);
}

template <class Fits>
std::vector<const Block*> those_that(std::vector<const Block*> blocks, Fits fits) {
  std::erase_if(blocks, [&](const Block* block) { return !fits(*block); });
  return blocks;
}

}  // namespace

Counterparts::Counterparts(const OutlinedText& before, const OutlinedText& now) : before_(before), now_(now) {
  for (const Block& block : before.blocks()) children_before_[before.parent_of(block)].push_back(&block);
  for (const Block& block : now.blocks()) children_now_[now.parent_of(block)].push_back(&block);
}

const Block* Counterparts::of(const Block& block) {
  if (const auto known = found_.find(&block); known != found_.end()) return known->second;
  return found_[&block] = find(block);
}

const std::vector<const Block*>& Counterparts::old_children_of(const Block* block) { return children_before_[block]; }

std::expected<Span, Lost> Counterparts::follow_within(const Block* block, const Splice& splice, SamePoint same_point) {
  const Span before = block != nullptr ? block->span : Span{0, before_.text().size()};
  const Span now = block != nullptr ? of(*block)->span : Span{0, now_.text().size()};
  const LineFollower& lines =
      followers_.try_emplace(block, before.in(before_.text()), now.in(now_.text())).first->second;
  const Span place = STET_TRY(
      lines.follow({{splice.span.begin - before.begin, splice.span.end - before.begin}, splice.text}, same_point));
  return Span{now.begin + place.begin, now.begin + place.end};
}

const Block* Counterparts::find(const Block& block) {
  const Block* parent = before_.parent_of(block);
  const Block* parent_now = parent != nullptr ? of(*parent) : nullptr;
  if (parent != nullptr && parent_now == nullptr) return by_witnesses(block, nullptr, false);

  const std::string_view name = local_name(before_, block);
  const Blocks twins =
      those_that(children_before_[parent], [&](const Block& b) { return local_name(before_, b) == name; });
  const Blocks candidates =
      those_that(children_now_[parent_now], [&](const Block& b) { return local_name(now_, b) == name; });
  if (!name.empty() && twins.size() == 1 && candidates.size() == 1) return candidates.front();

  const std::string_view bytes = block.span.in(before_.text());
  const Blocks copies = those_that(candidates, [&](const Block& b) { return b.span.in(now_.text()) == bytes; });
  if (copies.size() == 1 &&
      those_that(twins, [&](const Block& b) { return b.span.in(before_.text()) == bytes; }).size() == 1) {
    return copies.front();
  }
  const Block* witnessed = by_witnesses(block, parent_now, true);
  return witnessed != nullptr ? witnessed : by_place(block, candidates);
}

const Block* Counterparts::by_witnesses(const Block& block, const Block* parent_now, bool has_parent_now) {
  if (!witnesses_) gather_witnesses();
  const auto first = std::ranges::lower_bound(*witnesses_, block.span.begin, {}, &Witness::before);
  const auto last = std::ranges::lower_bound(*witnesses_, block.span.end, {}, &Witness::before);
  if (first == last) return nullptr;
  const auto has_the_same_witnesses = [&](const Block& candidate) {
    const auto is_inside = [&](const Witness& witness) {
      return candidate.span.contains({witness.now, witness.now + 1});
    };
    return std::all_of(first, last, is_inside) && std::ranges::count_if(*witnesses_, is_inside) == last - first;
  };
  const std::string_view name = local_name(before_, block);
  const auto is_renamed = [&](const Block& candidate) {
    const auto had_that_name = [&](const Block* old) {
      return local_name(before_, *old) == local_name(now_, candidate);
    };
    return !name.empty() && !candidate.name.empty() &&
           std::ranges::none_of(old_children_of(before_.parent_of(block)), had_that_name);
  };
  for (const Block* candidate = now_.outline().innermost_around({first->now, first->now}); candidate != nullptr;
       candidate = now_.parent_of(*candidate)) {
    const Block* parent = now_.parent_of(*candidate);
    const bool is_namesake =
        candidate->name.empty() == name.empty() && (name.empty() || candidate->title == block.title);
    // Under a parent that was there before, it would be another block that has come to look like this one.
    const bool has_new_parent =
        parent != nullptr ? !old_lines_.contains(trim(parent->head.in(now_.text()))) : !has_parent_now;
    const bool fits =
        has_parent_now && parent == parent_now
            ? candidate->kind == block.kind && (local_name(now_, *candidate) == name || is_renamed(*candidate))
            : has_new_parent && is_namesake && candidate->header == block.header;
    if (fits && has_the_same_witnesses(*candidate)) return candidate;
  }
  return nullptr;
}

const Block* Counterparts::by_place(const Block& block, const Blocks& candidates) {
  const auto head = follow_within(before_.parent_of(block), {block.head, {}});
  if (!head) return nullptr;
  const Blocks there = those_that(candidates, [&](const Block& b) { return b.kind == block.kind && b.head == *head; });
  return there.empty() ? nullptr : there.front();
}

void Counterparts::gather_witnesses() {
  struct Sightings {
    std::size_t before = 0;
    std::size_t now = 0;
    Witness place;
  };
  std::unordered_map<std::string_view, Sightings> seen;
  for (const std::string_view line : split_lines(before_.text())) {
    Sightings& sightings = seen[trim(line)];
    ++sightings.before;
    sightings.place.before = span_of(line, before_.text()).begin;
    old_lines_.insert(trim(line));
  }
  for (const std::string_view line : split_lines(now_.text())) {
    Sightings& sightings = seen[trim(line)];
    ++sightings.now;
    sightings.place.now = span_of(line, now_.text()).begin;
  }
  witnesses_.emplace();
  for (const auto& [line, sightings] : seen) {
    if (sightings.before == 1 && sightings.now == 1 &&
        std::ranges::any_of(line, [](char c) { return is_alnum(c) || !is_ascii(c); })) {
      witnesses_->push_back(sightings.place);
    }
  }
  std::ranges::sort(*witnesses_, {}, &Witness::before);
}

}  // namespace stet::fence
