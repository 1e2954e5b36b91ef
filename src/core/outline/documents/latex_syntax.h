// The parts of LaTeX that can be read by looking a short way ahead.
#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/outline/headers.h"
#include "core/text/span.h"

namespace stet::outline::latex {

inline constexpr auto kSectionCommands = std::to_array<std::string_view>(
    {"part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"});

/// The letters after the backslash at `at`. Empty for a symbol such as `\%`.
[[nodiscard]] std::string_view command_at(std::string_view text, std::size_t at);
/// Past spaces, comments and single line breaks.
[[nodiscard]] std::size_t past_gap(std::string_view text, std::size_t at);
/// What is inside the `{...}` or `[...]` that `opener` begins at `at`, if it closes soon and within its paragraph.
[[nodiscard]] std::optional<Span> argument_at(std::string_view text, std::size_t at, char opener = '{');

struct Heading {
  std::size_t rank = 0;  ///< In kSectionCommands.
  Span command;          ///< Without its backslash.
  Span title;
  std::size_t end = 0;  ///< After its labels and a comment on the same line; or where its text runs in.
};
[[nodiscard]] std::optional<Heading> heading_at(std::string_view text, std::size_t at);
/// On one line, without comments and labels.
[[nodiscard]] std::string title_of(const Heading& heading, std::string_view text);

[[nodiscard]] std::optional<Header> read_heading(std::string_view text, const Ranks& ranks);
[[nodiscard]] std::string write_heading(const Header& header, const Ranks& ranks, std::string_view old);
[[nodiscard]] std::string visible_title(std::string_view title);
[[nodiscard]] std::size_t attached_size(std::size_t level, std::string_view below);

}  // namespace stet::outline::latex
