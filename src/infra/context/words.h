// Finding a name in a text, as a whole word.
#pragma once
#include <cstddef>
#include <string_view>

namespace stet::context {

/// The first place at or after `from`, or npos. `$total` has the word `total`, and `total$` has not.
[[nodiscard]] std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0);

[[nodiscard]] inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

}  // namespace stet::context
