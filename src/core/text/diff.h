// The one diff: anchored on items that occur once on each side, with a bounded Myers search between them.
#pragma once
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/text/change_set.h"

namespace stet {

/// A run of items that differs, as half-open index ranges into the two sequences.
struct DiffRun {
  std::size_t old_begin = 0;
  std::size_t old_end = 0;
  std::size_t new_begin = 0;
  std::size_t new_end = 0;
  bool operator==(const DiffRun&) const = default;
};

/// In order, with at least one shared item between two runs.
[[nodiscard]] std::vector<DiffRun> diff_items(std::span<const std::string_view> before,
                                              std::span<const std::string_view> after);
/// Where items repeat, a difference could lie in several places. This says which end of the texts is matched first.
enum class MatchFrom { Start, End };

/// Words, runs of spaces, line breaks, and each other character alone. So is each one of a script without spaces.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);

/// Splices of whole lines that turn `before` into `after`.
[[nodiscard]] ChangeSet diff_lines(std::string_view before, std::string_view after, MatchFrom from = MatchFrom::Start);
/// The line diff, refined to the words that differ.
[[nodiscard]] ChangeSet diff_words(std::string_view before, std::string_view after, MatchFrom from = MatchFrom::Start);
/// The word diff, with splices joined where little lies between them. A rewritten phrase shares spaces and small
/// words with the old one by chance, and another change must not slip in through those.
[[nodiscard]] ChangeSet diff_phrases(std::string_view before, std::string_view after,
                                     MatchFrom from = MatchFrom::Start);
/// The same change, with each splice cut down to the characters that differ.
[[nodiscard]] ChangeSet narrowed(const ChangeSet& changes, std::string_view before);

}  // namespace stet
