// The changes that the section tools make, once their sections are known. New text takes its neighbours' line ends.
#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/documents/format.h"
#include "core/outline/headers.h"
#include "core/outline/outline.h"
#include "core/text/change_set.h"

namespace stet::patch::sections {

/// Whole lines of `content`, less the blank ones at its ends and the last line's ending.
[[nodiscard]] std::string_view without_blank_edges(std::string_view content);
/// The heading and the text before the first subsection, in whole lines.
[[nodiscard]] Span own_text(std::string_view text, const outline::Outline& outline, const outline::Block& section);
/// Where the last line that is not blank ends, at or before `offset`, with its ending.
[[nodiscard]] std::size_t content_end(std::string_view text, std::size_t offset);

/// Puts `lines` after the line that ends at `at`. A text without a final line break stays so.
[[nodiscard]] ChangeSet insert_lines(std::string_view text, std::size_t at, const std::string& lines);
/// Puts `block` after the line that ends at `at`, with a blank line on each side. Its own line ends are kept.
[[nodiscard]] ChangeSet insert_block(std::string_view text, std::size_t at, std::string_view block);
/// Adds `content` at the end of `own`. Items join the list that ends it, and rows the table.
[[nodiscard]] ChangeSet append_content(std::string_view text, Span own, std::string_view content);
/// Replaces what lies between `heading` and `end`. Lines that stay the same keep their bytes.
[[nodiscard]] ChangeSet replace_content(std::string_view text, Span heading, std::size_t end, std::string_view content);
/// Removes whole lines and the blank lines after them, or before them if nothing follows. Those in `kept` stay.
[[nodiscard]] ChangeSet remove_lines(std::string_view text, Span lines, std::span<const outline::SharedLines> kept);
/// The change that leaves only what remove_lines() takes, as far as the text of `lines` goes.
[[nodiscard]] ChangeSet remove_kept(std::string_view text, Span lines, std::span<const outline::SharedLines> kept);
/// `content`, which is to replace `old`, with the lines of `old` that stay.
[[nodiscard]] std::string with_kept(std::string_view text, Span old, std::span<const outline::SharedLines> kept,
                                    std::string_view content);
[[nodiscard]] ChangeSet rewrite_heading(std::string_view text, const outline::Outline& outline,
                                        const outline::Block& section, const outline::Header& header);

/// Each occurrence of `sought` in `within`; only the whole words, if there are any.
[[nodiscard]] std::vector<Span> occurrences(std::string_view text, Span within, std::string_view sought);
[[nodiscard]] ChangeSet replace_each(std::string_view text, const std::vector<Span>& places,
                                     std::string_view replacement);
/// For a `place` that differs from `sought` in white space or typography: the words that `replacement` shares with
/// `sought` keep the text's own spelling.
[[nodiscard]] ChangeSet replace_respelled(std::string_view text, Span place, std::string_view sought,
                                          std::string_view replacement);

}  // namespace stet::patch::sections
