#include "core/patch/moves.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/patch/placing/likeness.h"

namespace stet::patch {

std::vector<std::pair<std::size_t, std::size_t>> find_moves(std::span<const Replacement> replacements) {
  constexpr std::size_t kMostDestinations = 4;  // A line that is added in more places than this is boilerplate.
  if (replacements.size() < 2) return {};
  std::unordered_map<std::string_view, std::vector<std::size_t>> added_by;
  std::vector<std::size_t> added_bytes(replacements.size());
  for (std::size_t to = 0; to < replacements.size(); ++to) {
    for (const std::string_view line : wordy_lines(replacements[to].added)) {
      auto& adders = added_by[line];
      if (adders.empty() || adders.back() != to) adders.push_back(to);
      added_bytes[to] += line.size();
    }
  }
  std::vector<std::pair<std::size_t, std::size_t>> moves;
  for (std::size_t from = 0; from < replacements.size(); ++from) {
    std::map<std::size_t, std::size_t> shared_bytes;
    std::size_t removed_bytes = 0;
    for (const std::string_view line : wordy_lines(replacements[from].removed)) {
      removed_bytes += line.size();
      const auto adders = added_by.find(line);
      if (adders == added_by.end() || adders->second.size() > kMostDestinations) continue;
      if (std::ranges::binary_search(adders->second, from)) continue;
      for (const std::size_t to : adders->second) shared_bytes[to] += line.size();
    }
    for (const auto& [to, shared] : shared_bytes) {
      constexpr std::size_t kLeastPartBytes = 24;
      if (2 * shared > removed_bytes || (2 * shared > added_bytes[to] && shared >= kLeastPartBytes)) {
        moves.emplace_back(from, to);
      }
    }
  }
  return moves;
}

}  // namespace stet::patch
