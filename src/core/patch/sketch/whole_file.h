// Replies that give a file's whole new text.
#pragma once
#include <string_view>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// Whether a block starts and ends where the file does, and has most of what lies between.
[[nodiscard]] bool lines_up(const Draft& draft, std::string_view block);
/// Whether it starts or ends in the middle of the file and is much shorter, whatever the prose calls it.
[[nodiscard]] bool is_plainly_a_fragment(std::string_view text, std::string_view block);
/// Whether a reply without any fence or marker is a file's text, and not words about it.
[[nodiscard]] bool is_bare_text(const Draft& draft, std::string_view reply);

enum class Slips { Written, Forgiven };
/// The lines that differ between `span` of the text and `block`, with the text's line ends. Slips are lost trailing
/// spaces and other typography.
[[nodiscard]] ChangeSet replace_lines(std::string_view text, Span span, std::string_view block, Slips slips);

}  // namespace stet::patch
