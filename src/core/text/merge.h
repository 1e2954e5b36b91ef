// Joins two texts that were made from one, phrase by phrase.
//
//   base     the red fox and the grey dog
//   mine     the blue fox and the grey dog barks
//   theirs   the white fox and the brown dog
//
// `grey` to `brown` comes in, `barks` stays, and `blue` against `white` is a conflict.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/text/change_set.h"

namespace stet {

/// Words that both sides changed, each in its own way.
struct Conflict {
  Span span;  ///< Of my version.
  std::string theirs;
  std::string was;
};

/// Both are over my text.
struct Merge {
  ChangeSet incoming;
  std::vector<Conflict> conflicts;

  /// My text with what comes in, and with their side of each conflict.
  [[nodiscard]] std::string yielding(std::string_view mine) const;
};

[[nodiscard]] Merge merge_texts(std::string_view base, std::string_view mine, std::string_view theirs);

}  // namespace stet
