// English stems, by Snowball.
#pragma once
#include <string>
#include <string_view>

namespace stet {

/// What the forms of a word share: "caches" and "caching" both give "cach". `word` must be in lower case. A word in
/// another script stays as it is. Any thread may call it.
[[nodiscard]] std::string stem_of(std::string_view word);

}  // namespace stet
