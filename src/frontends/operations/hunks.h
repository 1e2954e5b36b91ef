// A diff as a client shows it.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/text/hunks.h"
#include "frontends/operations/fields.h"

namespace stet {
BOOST_DESCRIBE_ENUM(HunkLine::Kind, Context, Removed, Added)
}

namespace stet::operations {

struct DiffLine {
  HunkLine::Kind kind = HunkLine::Kind::Context;
  std::string text;
  std::optional<std::vector<Range>> words;
  static constexpr auto kFields = std::to_array({omitted_if_empty("words", "The parts of `text` that differ.")});
};
BOOST_DESCRIBE_STRUCT(DiffLine, (), (kind, text, words))

struct DiffHunk {
  std::size_t old_start = 0;
  std::size_t new_start = 0;
  std::vector<DiffLine> lines;
};
BOOST_DESCRIBE_STRUCT(DiffHunk, (), (old_start, new_start, lines))

[[nodiscard]] DiffHunk hunk_of(const Hunk& hunk);
/// The same, with `words` on each line that is removed or added.
[[nodiscard]] DiffHunk hunk_with_words(const Hunk& hunk);

}  // namespace stet::operations
