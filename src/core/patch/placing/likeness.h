// What can be told about a line of any language from its looks.
#pragma once
#include <cstddef>
#include <string_view>
#include <vector>

namespace stet::patch {

/// The width of its indent, with a tab as four columns.
[[nodiscard]] std::size_t depth_of(std::string_view line);
/// Whether it has more than brackets and punctuation.
[[nodiscard]] bool is_wordy(std::string_view line);
/// The lines of a text that are wordy, trimmed. The others match by chance.
[[nodiscard]] std::vector<std::string_view> wordy_lines(std::string_view text);
/// Its words and numbers, sorted, each once.
[[nodiscard]] std::vector<std::string_view> names_in(std::string_view line);
/// Whether it is a comment, or a line of a block comment.
[[nodiscard]] bool is_comment_line(std::string_view line);
/// Whether it starts by closing something: `}`, `)`, `</div>`, `end`.
[[nodiscard]] bool is_closer(std::string_view line);
/// Whether it ends by opening something.
[[nodiscard]] bool is_opener(std::string_view line);
/// `[tool.ruff]`, in TOML or INI.
[[nodiscard]] bool is_table_head(std::string_view line);
/// The share of their words and signs that two lines have in common, from 0 to 1. Unlike BytePairs, it
/// takes `max_size` and `min_size` for different things.
[[nodiscard]] double likeness(std::string_view a, std::string_view b);
/// The name of the function or class whose definition the line seems to start. It includes what sets it apart
/// from its namesakes on that line: `Cart::add`, `get size`, `TEST(Cart, Adds)`.
[[nodiscard]] std::string_view declared_name(std::string_view line);
/// What the line is about, such that two lines about the same thing are versions of each other: the name that it
/// defines or assigns, its key, the module that it imports. Empty if that cannot be told.
[[nodiscard]] std::string_view subject_of(std::string_view line);

}  // namespace stet::patch
