#include "core/fence/line_pairing.h"

#include <algorithm>
#include <bitset>

#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

/// The pairs of neighbouring bytes in a line, hashed.
using Bigrams = std::bitset<512>;

std::vector<Bigrams> bigrams_of(const std::vector<std::string_view>& lines) {
  std::vector<Bigrams> all(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    unsigned char last = 0;
    all[i].set(0, is_blank(lines[i]));
    for (const unsigned char byte : trim(lines[i])) {
      all[i].set((std::exchange(last, byte) * 131U + byte) % all[i].size());
    }
  }
  return all;
}

/// Squared, so that one close pair counts for more than two loose ones. Never 0, so that unlike lines pair too.
float likeness(const Bigrams& a, const Bigrams& b) {
  const float shared = static_cast<float>((a & b).count()) / static_cast<float>((a | b).count());
  return shared * shared + 0.01F;
}

}  // namespace

std::vector<Splice> line_by_line(std::string_view base, const Splice& splice) {
  constexpr std::size_t kMostPairs = 1'000'000;
  const auto old_lines = split_lines(splice.span.in(base));
  const auto new_lines = split_lines(splice.text);
  if (old_lines.size() * new_lines.size() > kMostPairs) return {splice};
  const auto old_bigrams = bigrams_of(old_lines);
  const auto new_bigrams = bigrams_of(new_lines);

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
