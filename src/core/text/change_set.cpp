#include "core/text/change_set.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace stet {

ChangeSet::ChangeSet(Splice splice) { append(std::move(splice)); }

std::optional<ChangeSet> ChangeSet::from(std::vector<Splice> splices) {
  std::erase_if(splices, [](const Splice& splice) { return splice.span.empty() && splice.text.empty(); });
  std::ranges::stable_sort(splices, {}, &Splice::span);
  ChangeSet change;
  for (Splice& splice : splices) {
    if (!change.empty() && splice.span.begin < change.splices_.back().span.end) return std::nullopt;
    change.append(std::move(splice));
  }
  return change;
}

void ChangeSet::append(Splice splice) {
  if (splice.span.empty() && splice.text.empty()) return;
  if (splice.span.end < splice.span.begin || (!empty() && splice.span.begin < splices_.back().span.end)) {
    throw std::logic_error("splices out of order");
  }
  const Span last = empty() ? Span{} : splices_.back().span;
  ends_after_.push_back((empty() ? 0 : ends_after_.back()) + (splice.span.begin - last.end) + splice.text.size());
  splices_.push_back(std::move(splice));
}

Span ChangeSet::span_after(std::size_t index) const {
  return {ends_after_[index] - splices_[index].text.size(), ends_after_[index]};
}

std::string ChangeSet::apply(std::string_view base) const {
  std::string result;
  result.reserve(map(base.size(), Side::After));
  std::size_t at = 0;
  for (const auto& [span, text] : splices_) {
    result.append(base.substr(at, span.begin - at)).append(text);
    at = span.end;
  }
  result.append(base.substr(at));
  return result;
}

ChangeSet ChangeSet::invert(std::string_view base) const {
  ChangeSet inverse;
  for (std::size_t i = 0; i < splices_.size(); ++i) {
    inverse.append({span_after(i), std::string(splices_[i].span.in(base))});
  }
  return inverse;
}

ChangeSet ChangeSet::compose(const ChangeSet& next) const {
  // Walks the middle text. Each run of splices that touch there, from either side, becomes one splice.
  constexpr std::size_t kNever = std::numeric_limits<std::size_t>::max();
  ChangeSet composed;
  std::size_t i = 0;
  std::size_t j = 0;
  const auto ours_begin = [&] { return i < splices_.size() ? span_after(i).begin : kNever; };
  const auto theirs_begin = [&] { return j < next.splices_.size() ? next.splices_[j].span.begin : kNever; };
  const auto in_base = [&](std::size_t middle) {
    return i == 0 ? middle : splices_[i - 1].span.end + (middle - ends_after_[i - 1]);
  };
  while (std::min(ours_begin(), theirs_begin()) != kNever) {
    const std::size_t begin = std::min(ours_begin(), theirs_begin());
    const std::size_t base_begin = in_base(begin);
    std::size_t end = begin;
    std::string middle;  // Padded where it holds base text, all of which `next` removes.
    ChangeSet local;
    while (std::min(ours_begin(), theirs_begin()) <= end) {
      if (ours_begin() <= theirs_begin()) {
        middle.resize(ours_begin() - begin);
        middle += splices_[i].text;
        end = std::max(end, ends_after_[i++]);
      } else {
        const auto& [span, text] = next.splices_[j++];
        local.append({{span.begin - begin, span.end - begin}, text});
        end = std::max(end, span.end);
      }
    }
    middle.resize(end - begin);
    composed.append({{base_begin, in_base(end)}, local.apply(middle)});
  }
  return composed;
}

std::size_t ChangeSet::map(std::size_t offset, Side side) const {
  const auto passed = [&](const Splice& splice) {
    return splice.span.end < offset || (splice.span.end == offset && (!splice.span.empty() || side == Side::After));
  };
  const auto index = static_cast<std::size_t>(std::ranges::partition_point(splices_, passed) - splices_.begin());
  if (index < splices_.size() && splices_[index].span.begin < offset) {
    return side == Side::Before ? span_after(index).begin : span_after(index).end;
  }
  return index == 0 ? offset : ends_after_[index - 1] + (offset - splices_[index - 1].span.end);
}

Span ChangeSet::map(Span span) const {
  const auto inside_a_splice = [&](std::size_t offset) { return alters({offset, offset}); };
  const std::size_t begin = map(span.begin, inside_a_splice(span.begin) ? Side::Before : Side::After);
  const std::size_t end = map(span.end, inside_a_splice(span.end) ? Side::After : Side::Before);
  return {begin, std::max(begin, end)};
}

bool ChangeSet::alters(Span span) const {
  const auto first = std::ranges::partition_point(splices_, [&](const Splice& s) { return s.span.end <= span.begin; });
  return first != splices_.end() && first->span.overlaps(span);
}

std::optional<ChangeSet> ChangeSet::rebase(const ChangeSet& other) const {
  ChangeSet rebased;
  for (const auto& [span, text] : splices_) {
    if (other.alters(span)) return std::nullopt;
    if (span.empty() && std::ranges::binary_search(other.splices_, span, {}, &Splice::span)) return std::nullopt;
    rebased.append({other.map(span), text});
  }
  return rebased;
}

ChangeSet ChangeSet::without(const ChangeSet& other) const {
  ChangeSet rest;
  for (const Splice& splice : splices_) {
    const auto same = std::ranges::lower_bound(other.splices_, splice.span, {}, &Splice::span);
    if (same == other.splices_.end() || *same != splice) rest.append(splice);
  }
  return rest;
}

}  // namespace stet
