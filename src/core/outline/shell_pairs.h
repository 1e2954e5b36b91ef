#pragma once
#include <string_view>

namespace stet::outline {

/// Whether each quote, bracket, here-document and keyword such as `if` in a shell script has its other half, with a
/// command between. The shell's grammar rejects about one valid script in twenty and lets a stray `fi` pass, so this
/// decides in its place.
[[nodiscard]] bool shell_pairs_match(std::string_view script);

}  // namespace stet::outline
