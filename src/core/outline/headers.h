// Finding a section from a header as a person or a model spelled it.
#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/outline.h"
#include "core/outline/titles.h"

namespace stet::outline {

/// A header split into its parts. Both "## Title" and "Title\n-----" have level 2; a bare title has level 0.
struct Header {
  std::size_t level = 0;
  std::string title;
  std::string spelling;  ///< All of it as it was given, if that was in the syntax of a format other than Markdown.
};
[[nodiscard]] Header read_header(std::string_view text);
/// Also in the syntax of the document that `outline` is of: `\section{Title}`, "== Title".
[[nodiscard]] Header read_header(std::string_view text, const Outline& outline);

/// A header that a section had before it was renamed.
struct FormerHeader {
  const Block* section = nullptr;
  Header header;
};

/// The sections that fit best, in order: one is a match and several are twins. An exact fit wins; else they are
/// compared without hashes, level, case, emoji and markup, and without numbering if the request has none.
/// `path` is one header, a block id or "Parent > Child", or else several headers from an ancestor down.
[[nodiscard]] std::vector<const Block*> match_sections(const Outline& outline, std::span<const std::string> path,
                                                       std::span<const FormerHeader> former = {});
/// "Parent > Child" as its headers.
[[nodiscard]] std::vector<std::string> steps_of(std::string_view path);
/// Also without the markup of the document that `outline` is of.
[[nodiscard]] PlainTitle plain_title(const std::string& title, const Outline& outline);
/// Whether two titles are the same apart from case, emoji, markup and numbering.
[[nodiscard]] bool titles_resemble(std::string_view a, std::string_view b);
/// Up to `most` sections whose titles look like `header`, nearest first.
[[nodiscard]] std::vector<const Block*> nearest_sections(const Outline& outline, std::string_view header,
                                                         std::size_t most);
/// The anchor that GitHub gives a heading, before twins are numbered: "redis-cache".
[[nodiscard]] std::string slug_of(std::string_view title);

}  // namespace stet::outline
