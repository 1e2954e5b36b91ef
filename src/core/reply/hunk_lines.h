// The body of a hunk, which unified diffs and `*** Begin Patch` share.
#pragma once
#include <cstddef>
#include <optional>

#include "core/reply/scanner.h"

namespace stet::reply {

struct HunkCounts {
  std::size_t old_lines = 0;
  std::size_t new_lines = 0;
  bool operator==(const HunkCounts&) const = default;
};

struct HunkHeader {
  std::size_t start_line = 0;
  std::optional<HunkCounts> counts;
};
/// Reads the numbers of "@@ -12,7 +12,8 @@", if it has any.
[[nodiscard]] HunkHeader hunk_header(std::string_view line);

/// Reads the lines from the scanner's up to `end`. One without a sign is context. Empty lines at the end only count
/// if `counts` include them.
[[nodiscard]] HunkEdit read_hunk_lines(Scanner& scanner, std::size_t end, std::optional<HunkCounts> counts = {});
[[nodiscard]] HunkCounts counts_of(const HunkEdit& hunk);
/// The hunk's lines but for those of one role, each ending in LF.
[[nodiscard]] std::string text_without(const HunkEdit& hunk, EditLine::Role role);

}  // namespace stet::reply
