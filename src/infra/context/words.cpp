#include "infra/context/words.h"

#include <algorithm>
#include <cstring>

#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace stet::context {
namespace {

constexpr bool is_plain_word_byte(char c) { return is_alnum(c) || c == '_'; }

}  // namespace

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
  // memmem is several times quicker than string_view::find, and this reads whole repositories.
  while (!word.empty() && from < text.size()) {
    const void* found = memmem(text.data() + from, text.size() - from, word.data(), word.size());
    if (found == nullptr) break;
    const auto at = static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
    const std::size_t end = at + word.size();
    if (!is_inside_word(text, at) && !is_inside_word(text, end) && !text.substr(end).starts_with('$')) return at;
    from = at + 1;
  }
  return std::string_view::npos;
}

WordFinder::WordFinder(const std::vector<std::string>& words) : words_(words) {
  constexpr std::size_t kMostSearchedSingly = 8;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words.size() > kMostSearchedSingly && std::ranges::all_of(words[i], is_plain_word_byte)) {
      plain_.emplace(words[i], i);
    } else {
      others_.push_back(i);
    }
  }
}

std::vector<std::size_t> WordFinder::words_in(std::string_view text) const {
  std::vector<std::size_t> found = others_;
  for (std::size_t begin = 0, end = 0; !plain_.empty() && begin < text.size(); begin = ++end) {
    while (end < text.size() && is_plain_word_byte(text[end])) ++end;
    if (end == begin) continue;
    const auto [first, last] = plain_.equal_range(text.substr(begin, end - begin));
    for (auto entry = first; entry != last; ++entry) found.push_back(entry->second);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::erase_if(found, [&](std::size_t word) { return !has_word(text, words_[word]); });
  return found;
}

}  // namespace stet::context
