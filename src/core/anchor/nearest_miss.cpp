// The wanted lines and their longest words vote for places, the rare ones loudest. The best few are then compared.
#include <algorithm>
#include <cstddef>
#include <functional>

#include "core/anchor/line_match.h"
#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/text/byte_pairs.h"
#include "core/text/lines.h"

namespace stet::anchor {
namespace {

struct Clue {
  std::string_view text;
  std::size_t index = 0;   ///< Of its wanted line.
  std::size_t offset = 0;  ///< In all the wanted lines.
};

struct Vote {
  std::ptrdiff_t start = 0;  ///< Where the run would begin.
  std::size_t at = 0;
  std::size_t index = 0;
  double weight = 0;
  double support = 0;  ///< The weight of all the votes for about this start.
};

void keep_longest(std::vector<Clue>& clues, std::size_t most) {
  std::ranges::stable_sort(clues, std::greater{}, [](const Clue& clue) { return clue.text.size(); });
  std::vector<Clue> kept;
  for (const Clue& clue : clues) {
    if (kept.size() < most && std::ranges::find(kept, clue.text, &Clue::text) == kept.end()) kept.push_back(clue);
  }
  clues = std::move(kept);
}

std::vector<Clue> clues_in(std::span<const WantedLine> wanted) {
  constexpr std::size_t kLongestWord = 18;
  std::vector<Clue> lines;
  std::vector<Clue> words;
  for (std::size_t index = 0, offset = 0; index < wanted.size(); offset += wanted[index++].text.size() + 1) {
    const std::string_view line = trim(wanted[index].text);
    if (!line.empty()) lines.push_back({line, index, offset});
    const auto in_word = [&](std::size_t at) { return is_alnum(line[at]) || line[at] == '_' || !is_ascii(line[at]); };
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
      for (end = begin; end < line.size() && end - begin < kLongestWord && in_word(end);) ++end;
      if (end - begin >= 2) words.push_back({line.substr(begin, end - begin), index, offset + begin});
    }
  }
  keep_longest(lines, 5);
  keep_longest(words, 7);
  lines.insert(lines.end(), words.begin(), words.end());
  return lines;
}

std::vector<Vote> votes_for(std::string_view text, std::span<const WantedLine> wanted) {
  constexpr std::size_t kMostHits = 100;
  constexpr std::ptrdiff_t kReach = 60;
  std::vector<Vote> votes;
  for (const Clue& clue : clues_in(wanted)) {
    std::vector<std::size_t> hits;
    for (auto at = find_bytes(text, clue.text); at != std::string_view::npos && hits.size() < kMostHits;
         at = find_bytes(text, clue.text, at + clue.text.size())) {
      hits.push_back(at);
    }
    for (const std::size_t at : hits) {
      votes.push_back({static_cast<std::ptrdiff_t>(at) - static_cast<std::ptrdiff_t>(clue.offset), at, clue.index,
                       static_cast<double>(clue.text.size()) / static_cast<double>(hits.size())});
    }
  }
  std::ranges::sort(votes, {}, &Vote::start);
  double sum = 0;
  std::size_t first = 0;
  std::size_t end = 0;
  for (Vote& vote : votes) {
    while (end < votes.size() && votes[end].start <= vote.start + kReach) sum += votes[end++].weight;
    while (votes[first].start < vote.start - kReach) sum -= votes[first++].weight;
    vote.support = sum + vote.weight;
  }
  return votes;
}

/// The share of their pairs of bytes that two lines have in common. It is 1 only for the same line.
double likeness_of_lines(std::string_view a, std::string_view b) {
  constexpr double kNearlyTheSame = 0.99;
  if (same_line(a, b, Strictness::BlankLines)) return 1;
  const double overlap = BytePairs(a).overlap(BytePairs(b));
  return std::min(2 * overlap / (1 + overlap), kNearlyTheSame);
}

/// Pairs each wanted line with a line of the text, going outwards from a vote and stepping over lines that only one
/// side has. A wanted line without a partner gets an empty span.
std::vector<Span> pair_lines(std::string_view text, std::span<const WantedLine> wanted, const Vote& vote) {
  constexpr int kLookAhead = 4;
  std::vector<Span> lines(wanted.size());
  lines[vote.index] = line_around(text, vote.at);
  for (const bool down : {true, false}) {
    const auto beyond = [&](Span line) {
      const std::size_t edge = down ? line.end : line.begin;
      return edge == (down ? text.size() : 0) ? Span{edge, edge} : line_around(text, down ? edge : edge - 1);
    };
    const auto fits = [&](std::size_t index, Span line) {
      return index < wanted.size() && !is_blank(wanted[index].text) &&
             same_line(wanted[index].text, line.in(text), Strictness::BlankLines);
    };
    const auto next_of = [&](std::size_t index) { return down ? index + 1 : index - 1; };  // Wraps past the first.
    Span last = lines[vote.index];
    for (std::size_t index = next_of(vote.index); index < wanted.size(); index = next_of(index)) {
      const Span adjacent = beyond(last);
      Span line = adjacent;
      for (int skipped = 0; skipped < kLookAhead && !fits(index, line); ++skipped) line = beyond(line);
      if (!fits(index, line)) {
        const std::size_t edge = down ? last.end : last.begin;
        const bool lacks_blank = is_blank(wanted[index].text) && !is_blank(adjacent.in(text));
        line = lacks_blank || fits(next_of(index), adjacent) ? Span{edge, edge} : adjacent;
      }
      last = lines[index] = line;
    }
  }
  return lines;
}

NearMiss miss_at(std::string_view text, std::span<const WantedLine> wanted, const Vote& vote) {
  const std::vector<Span> lines = pair_lines(text, wanted, vote);
  NearMiss miss{.span = {lines.front().begin, lines.back().end}, .wanted_index = wanted.size()};
  double total = 0;
  for (std::size_t index = 0, edge = miss.span.begin; index < wanted.size(); edge = lines[index++].end) {
    const auto weight = static_cast<double>(trim(wanted[index].text).size());
    const double likeness = likeness_of_lines(wanted[index].text, lines[index].in(text));
    const std::string_view skipped = trim(Span{edge, lines[index].begin}.in(text));
    miss.similarity += weight * likeness;
    total += weight + (static_cast<double>(skipped.size()) / 2);
    const bool differs = likeness < 1 && weight > 0 &&
                         !(wanted[index].is_context && differs_by_a_slip(wanted[index].text, lines[index].in(text)));
    if (miss.wanted_index == wanted.size() && (!skipped.empty() || differs)) {
      miss.wanted_index = index;
      miss.line = line_around(text, skipped.empty() ? lines[index].begin : span_of(skipped, text).begin);
      if (lines[index].begin == text.size()) miss.line = lines[index];
    }
  }
  miss.similarity /= total;
  return miss;
}

}  // namespace

std::optional<NearMiss> nearest_miss(std::string_view text, std::span<const WantedLine> wanted) {
  constexpr std::size_t kMostCompared = 8;
  constexpr double kLeastSimilarity = 0.4;
  std::vector<Vote> votes = votes_for(text, wanted);
  std::ranges::stable_sort(votes, std::greater{}, &Vote::support);
  std::optional<NearMiss> best;
  std::vector<Span> compared;
  for (const Vote& vote : votes) {
    if (compared.size() == kMostCompared) break;
    const auto tried = [&](Span span) { return span.contains({vote.at, vote.at + 1}); };
    if (std::ranges::count_if(compared, tried) >= 2) continue;
    const NearMiss miss = miss_at(text, wanted, vote);
    compared.push_back(miss.span);
    if (miss.similarity > (best ? best->similarity : kLeastSimilarity)) best = miss;
  }
  return best;
}

}  // namespace stet::anchor
