// Finding a name in a text, as a whole word.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace stet::context {

/// The first place at or after `from`, or npos. `$total` has the word `total`, and `total$` has not.
[[nodiscard]] std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0);

[[nodiscard]] inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

/// Looks for many words in one pass. Views them. Safe to share between threads.
class WordFinder {
 public:
  explicit WordFinder(const std::vector<std::string>& words);
  /// The indices of those that `text` has, in no order.
  [[nodiscard]] std::vector<std::size_t> words_in(std::string_view text) const;

 private:
  const std::vector<std::string>& words_;
  std::unordered_multimap<std::string_view, std::size_t> plain_;  ///< Looked up for each run of letters and digits.
  std::vector<std::size_t> others_;                               ///< Looked for one by one.
};

}  // namespace stet::context
