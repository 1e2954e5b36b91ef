#include "core/text/diff.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/lines.h"

namespace stet {
namespace {

/// Aligns two sequences of interned items. Work is bounded: past the bounds a stretch counts as wholly different.
class Aligner {
 public:
  Aligner(std::span<const std::string_view> before, std::span<const std::string_view> after) {
    std::unordered_map<std::string_view, std::uint32_t> ids;
    ids.reserve(before.size());
    const auto intern = [&](std::string_view item) { return ids.try_emplace(item, ids.size()).first->second; };
    for (const auto item : before) old_.push_back(intern(item));
    for (const auto item : after) new_.push_back(intern(item));
    tallies_.resize(ids.size());
  }

  std::vector<DiffRun> runs() && {
    align({0, old_.size(), 0, new_.size()}, 0);
    return std::move(runs_);
  }

 private:
  using Pair = std::pair<std::size_t, std::size_t>;
  struct Tally {
    std::uint32_t in_old = 0;
    std::uint32_t in_new = 0;
    std::uint32_t new_index = 0;
  };
  static constexpr int kDeepest = 16;
  static constexpr std::ptrdiff_t kMostEditsAtOnce = 256;

  void trim(DiffRun& part) const {
    const auto both_left = [&] { return part.old_begin < part.old_end && part.new_begin < part.new_end; };
    for (; both_left() && old_[part.old_begin] == new_[part.new_begin]; ++part.old_begin) ++part.new_begin;
    for (; both_left() && old_[part.old_end - 1] == new_[part.new_end - 1]; --part.old_end) --part.new_end;
  }

  void align(DiffRun part, int depth) {
    trim(part);
    if (part.old_begin == part.old_end || part.new_begin == part.new_end) return add(part);
    bool any_shared = false;
    const auto anchors = longest_chain(unique_pairs(part, any_shared));
    if (!any_shared) return add(part);
    if (anchors.empty() || depth == kDeepest) {
      while (part.old_begin < part.old_end && part.new_begin < part.new_end) search(part);
      return add(part);
    }
    for (const auto& [in_old, in_new] : anchors) {
      align({part.old_begin, in_old, part.new_begin, in_new}, depth + 1);
      part.old_begin = in_old + 1;
      part.new_begin = in_new + 1;
    }
    align(part, depth + 1);
  }

  std::vector<Pair> unique_pairs(const DiffRun& part, bool& any_shared) {
    for (auto i = part.old_begin; i < part.old_end; ++i) ++tallies_[old_[i]].in_old;
    for (auto j = part.new_begin; j < part.new_end; ++j) {
      ++tallies_[new_[j]].in_new;
      tallies_[new_[j]].new_index = static_cast<std::uint32_t>(j);
    }
    std::vector<Pair> pairs;
    for (auto i = part.old_begin; i < part.old_end; ++i) {
      const Tally& tally = tallies_[old_[i]];
      any_shared |= tally.in_new > 0;
      if (tally.in_old == 1 && tally.in_new == 1) pairs.emplace_back(i, tally.new_index);
    }
    for (auto i = part.old_begin; i < part.old_end; ++i) tallies_[old_[i]] = {};
    for (auto j = part.new_begin; j < part.new_end; ++j) tallies_[new_[j]] = {};
    return pairs;
  }

  /// The longest run of pairs that rises on both sides, by patience sorting.
  static std::vector<Pair> longest_chain(const std::vector<Pair>& pairs) {
    std::vector<std::size_t> tops;
    std::vector<std::size_t> previous(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto pile =
          std::ranges::lower_bound(tops, pairs[i].second, {}, [&](auto top) { return pairs[top].second; });
      if (pile != tops.begin()) previous[i] = *(pile - 1);
      if (pile == tops.end()) {
        tops.push_back(i);
      } else {
        *pile = i;
      }
    }
    std::vector<Pair> chain(tops.size());
    std::size_t at = tops.empty() ? 0 : tops.back();
    for (std::size_t left = chain.size(); left > 0; --left, at = previous[at]) chain[left - 1] = pairs[at];
    return chain;
  }

  /// Myers's greedy search (1986), stopped after a fixed number of edits at the point that got furthest.
  /// Adds the runs up to there and moves the start of `part` to it.
  void search(DiffRun& part) {
    const auto width = static_cast<std::ptrdiff_t>(part.old_end - part.old_begin);
    const auto height = static_cast<std::ptrdiff_t>(part.new_end - part.new_begin);
    // reach[d][s]: the furthest x with d edits of which s are deletions, so y = x - (2s - d). Negative if none.
    std::vector<std::vector<std::ptrdiff_t>> reach;
    const auto step = [&](std::ptrdiff_t d, std::ptrdiff_t s) -> std::pair<std::ptrdiff_t, bool> {
      if (d == 0) return {0, false};
      const auto& last = reach[d - 1];
      const auto deleting = s > 0 && last[s - 1] >= 0 && last[s - 1] < width ? last[s - 1] + 1 : -1;
      const auto inserting = s < d && last[s] - (2 * s - d) <= height ? last[s] : -1;
      return {std::max(deleting, inserting), deleting > inserting};
    };
    std::ptrdiff_t best = 0;
    std::ptrdiff_t furthest = -1;
    for (std::ptrdiff_t d = 0; d <= kMostEditsAtOnce && furthest < width + height; ++d) {
      std::vector<std::ptrdiff_t> row(d + 1, -1);
      furthest = -1;
      for (std::ptrdiff_t s = 0; s <= d; ++s) {
        auto x = step(d, s).first;
        if (x < 0) continue;
        auto y = x - (2 * s - d);
        for (; x < width && y < height && old_[part.old_begin + x] == new_[part.new_begin + y]; ++x) ++y;
        row[s] = x;
        if (x + y > furthest) std::tie(furthest, best) = std::pair(x + y, s);
      }
      reach.push_back(std::move(row));
    }
    std::vector<DiffRun> edits;
    for (std::ptrdiff_t d = std::ssize(reach) - 1, s = best; d > 0; --d) {
      const auto [x, deleted] = step(d, s);
      const std::size_t old_at = part.old_begin + x;
      const std::size_t new_at = part.new_begin + x - (2 * s - d);
      edits.push_back({old_at - (deleted ? 1 : 0), old_at, new_at - (deleted ? 0 : 1), new_at});
      if (deleted) --s;
    }
    std::for_each(edits.rbegin(), edits.rend(), [&](const DiffRun& edit) { add(edit); });
    part.old_begin += reach.back()[best];
    part.new_begin += furthest - reach.back()[best];
  }

  void add(const DiffRun& run) {
    if (run.old_begin == run.old_end && run.new_begin == run.new_end) return;
    if (runs_.empty() || runs_.back().old_end != run.old_begin) return runs_.push_back(run);
    runs_.back().old_end = run.old_end;
    runs_.back().new_end = run.new_end;
  }

  std::vector<std::uint32_t> old_;
  std::vector<std::uint32_t> new_;
  std::vector<Tally> tallies_;
  std::vector<DiffRun> runs_;
};

std::vector<DiffRun> diff_from_end(std::vector<std::string_view> before, std::vector<std::string_view> after) {
  std::ranges::reverse(before);
  std::ranges::reverse(after);
  std::vector<DiffRun> runs = diff_items(before, after);
  std::ranges::reverse(runs);
  for (DiffRun& run : runs) {
    run = {before.size() - run.old_end, before.size() - run.old_begin, after.size() - run.new_end,
           after.size() - run.new_begin};
  }
  return runs;
}

/// Appends the splices between two texts that `split` cuts into items. `before` starts at `offset`.
template <class Split>
void append_differences(ChangeSet& change, std::size_t offset, std::string_view before, std::string_view after,
                        Split split, MatchFrom from) {
  const auto old_items = split(before);
  const auto new_items = split(after);
  const auto start = [](const auto& items, std::size_t index, std::string_view text) {
    return index < items.size() ? span_of(items[index], text).begin : text.size();
  };
  const auto runs = from == MatchFrom::Start ? diff_items(old_items, new_items) : diff_from_end(old_items, new_items);
  for (const DiffRun& run : runs) {
    const Span added{start(new_items, run.new_begin, after), start(new_items, run.new_end, after)};
    change.append({{offset + start(old_items, run.old_begin, before), offset + start(old_items, run.old_end, before)},
                   std::string(added.in(after))});
  }
}

}  // namespace

std::vector<DiffRun> diff_items(std::span<const std::string_view> before, std::span<const std::string_view> after) {
  // Most diffs are small, so shared ends are dropped before anything is hashed.
  const auto head = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  before = before.subspan(head);
  after = after.subspan(head);
  const auto tail = static_cast<std::size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
  auto runs = Aligner(before.first(before.size() - tail), after.first(after.size() - tail)).runs();
  for (DiffRun& run : runs) run = {run.old_begin + head, run.old_end + head, run.new_begin + head, run.new_end + head};
  return runs;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at + (text.substr(at, 2) == "\r\n" ? 2 : code_point_at(text, at).size);
    if (const auto gap = indent_of(text.substr(at)); !gap.empty()) end = at + gap.size();
    while (is_inside_word(text, end)) end += code_point_at(text, end).size;
    words.push_back(text.substr(at, end - at));
    at = end;
  }
  return words;
}

ChangeSet diff_lines(std::string_view before, std::string_view after, MatchFrom from) {
  ChangeSet change;
  if (before != after) append_differences(change, 0, before, after, split_lines, from);
  return change;
}

ChangeSet diff_words(std::string_view before, std::string_view after, MatchFrom from) {
  ChangeSet change;
  for (const ChangeSet lines = diff_lines(before, after, from); const auto& [span, text] : lines.splices()) {
    if (span.empty() || text.empty()) {
      change.append({span, text});
    } else {
      append_differences(change, span.begin, span.in(before), text, split_words, from);
    }
  }
  return change;
}

ChangeSet narrowed(const ChangeSet& changes, std::string_view before) {
  ChangeSet narrow;
  for (const Splice& splice : changes.splices()) {
    for (const ChangeSet words = diff_words(splice.span.in(before), splice.text);
         const Splice& word : words.splices()) {
      std::string_view old = word.span.in(splice.span.in(before));
      std::string_view fresh = word.text;
      while (!old.empty() && fresh.starts_with(old.substr(0, code_point_at(old, 0).size))) {
        const std::size_t size = code_point_at(old, 0).size;
        old.remove_prefix(size);
        fresh.remove_prefix(size);
      }
      while (!old.empty() && fresh.ends_with(old.substr(old.size() - code_point_before(old, old.size()).size))) {
        const std::size_t size = code_point_before(old, old.size()).size;
        old.remove_suffix(size);
        fresh.remove_suffix(size);
      }
      narrow.append({span_of(old, before), std::string(fresh)});
    }
  }
  return narrow;
}

ChangeSet diff_phrases(std::string_view before, std::string_view after, MatchFrom from) {
  constexpr std::size_t kChanceBytes = 6;
  std::vector<Splice> phrases;
  for (const ChangeSet words = diff_words(before, after, from); const Splice& splice : words.splices()) {
    const auto gap = Span{phrases.empty() ? 0 : phrases.back().span.end, splice.span.begin}.in(before);
    if (phrases.empty() || gap.size() > kChanceBytes || gap.contains('\n')) {
      phrases.push_back(splice);
    } else {
      phrases.back().span.end = splice.span.end;
      phrases.back().text.append(gap).append(splice.text);
    }
  }
  return *ChangeSet::from(std::move(phrases));
}

}  // namespace stet
