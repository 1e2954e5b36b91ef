// What a parser need not read if only the larger blocks of some code are wanted. These are guesses from its
// indentation.
#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

#include "core/outline/language.h"
#include "core/text/change_set.h"
#include "core/text/span.h"

namespace stet::outline {

struct Skim {
  /// Takes out whole lines: the bodies in small blocks, and the middles of long comments.
  ChangeSet omissions;
  /// Each omitted body with the line that opens it. The guess was right if each lies in a small block.
  std::vector<Span> bodies;
};

/// A block is small if it has at most `small_size` bytes. Nothing is omitted in a language that does not allow it.
[[nodiscard]] Skim skim(const Language& language, std::string_view text, std::size_t small_size);

}  // namespace stet::outline
