// Replies that give a file's whole new text.
#pragma once
#include <string_view>

#include "core/patch/placing/draft.h"
#include "core/patch/sketch/alignment.h"

namespace stet::patch {

enum class Extent {
  Part,
  Most,        ///< It is still a part: what lies beyond it goes without saying.
  MayBeWhole,  ///< The rows that it lacks at one end, or between its members, may be meant to go.
  Whole,       ///< It matches both ends of the file.
};
/// How much of the file a block stands for, by its best script. The prose can raise a doubt, and no more.
[[nodiscard]] Extent extent_of(const LineTree& file, const Block& block, const Script& script,
                               const SketchEdit& sketch);

/// Whether a reply without any fence or marker is a file's text, and not words about it.
[[nodiscard]] bool is_bare_text(const Draft& draft, std::string_view reply);

enum class Slips { Written, Forgiven };
/// The lines that differ between `span` of the text and `block`, with the text's line ends. Slips are lost trailing
/// spaces and other typography.
[[nodiscard]] ChangeSet replace_lines(std::string_view text, Span span, std::string_view block, Slips slips);

}  // namespace stet::patch
