// The lines that open and close a fenced block of code in Markdown.
#pragma once
#include <optional>
#include <string_view>

namespace stet {

/// Views into the line.
struct FenceLine {
  std::string_view indent;
  std::string_view run;   ///< Three or more backticks, or tildes.
  std::string_view info;  ///< The rest, trimmed.

  [[nodiscard]] bool closes(const FenceLine& opener) const { return info.empty() && run.starts_with(opener.run); }
};

/// By CommonMark's rules, but at any indent: how much is too much depends on what holds the line.
[[nodiscard]] std::optional<FenceLine> fence_line(std::string_view line);
/// Whether it is a fence of backticks with no indent. For text of unknown format, where tildes may underline a title.
[[nodiscard]] bool is_backtick_fence(std::string_view line);

}  // namespace stet
