// Where a long text of JavaScript or JSON might be cut. These are guesses from its brackets, which a parse must bear
// out.
#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet::outline {

/// A pair of braces or square brackets, or the text as a whole.
struct LargeBody {
  Span inside;
  // Each is at least a piece's size from the one before it.
  std::vector<std::size_t> commas;
  std::vector<std::size_t> statement_ends;
};

/// The text itself, then in order the bodies of over `piece_size` bytes. None if the brackets do not seem to pair.
[[nodiscard]] std::vector<LargeBody> large_bodies(std::string_view text, std::size_t piece_size);

}  // namespace stet::outline
