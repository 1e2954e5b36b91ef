#include "infra/context/words.h"

#include <cstring>

#include "core/base/utf8.h"

namespace stet::context {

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

}  // namespace stet::context
