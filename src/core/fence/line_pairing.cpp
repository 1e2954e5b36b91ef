#include "core/fence/line_pairing.h"

#include <algorithm>

#include "core/text/byte_pairs.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

/// Squared, so that one close pair counts for more than two loose ones. Never 0, so that unlike lines pair too.
float likeness(const BytePairs& a, const BytePairs& b) {
  const auto shared = static_cast<float>(a.overlap(b));
  return shared * shared + 0.01F;
}

}  // namespace

std::vector<Splice> line_by_line(std::string_view base, const Splice& splice) {
  constexpr std::size_t kMostPairs = 1'000'000;
  const auto old_lines = split_lines(splice.span.in(base));
  const auto new_lines = split_lines(splice.text);
  if (old_lines.size() * new_lines.size() > kMostPairs) return {splice};
  const std::vector<BytePairs> old_bigrams(old_lines.begin(), old_lines.end());
  const std::vector<BytePairs> new_bigrams(new_lines.begin(), new_lines.end());

  // best(i, j): the greatest total likeness of the lines from i and j on.
  std::vector<float> table((old_lines.size() + 1) * (new_lines.size() + 1));
  const auto best = [&](std::size_t i, std::size_t j) -> float& { return table[i * (new_lines.size() + 1) + j]; };
  const auto paired = [&](std::size_t i, std::size_t j) {
    return likeness(old_bigrams[i], new_bigrams[j]) + best(i + 1, j + 1);
  };
  for (std::size_t i = old_lines.size(); i-- > 0;) {
    for (std::size_t j = new_lines.size(); j-- > 0;) {
      best(i, j) = std::max({paired(i, j), best(i + 1, j), best(i, j + 1)});
    }
  }

  std::vector<Splice> pieces;
  std::size_t at = splice.span.begin;
  for (std::size_t i = 0, j = 0; i < old_lines.size() || j < new_lines.size();) {
    const bool both_left = i < old_lines.size() && j < new_lines.size();
    const bool pair = both_left && paired(i, j) >= std::max(best(i + 1, j), best(i, j + 1));
    const bool take_old = pair || (both_left ? best(i + 1, j) >= best(i, j + 1) : i < old_lines.size());
    const std::size_t end = take_old ? at + old_lines[i++].size() : at;
    pieces.push_back({{at, end}, std::string(pair || !take_old ? new_lines[j++] : "")});
    at = end;
  }
  return pieces;
}

}  // namespace stet::fence
