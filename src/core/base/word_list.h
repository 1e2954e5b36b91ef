// A list of words, written as one string with spaces between them.
#pragma once
#include <cstddef>
#include <string_view>

namespace stet {

/// Whether `word` is one of `words`, in the same case. An empty text is no word, and nor are two words.
constexpr bool is_among(std::string_view word, std::string_view words) {
  if (word.empty() || word.contains(' ')) return false;
  for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

}  // namespace stet
