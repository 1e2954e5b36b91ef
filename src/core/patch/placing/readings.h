// The ways to read a quote that a model has damaged in a uniform way. The reading as given always comes first.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/patch/edit.h"

namespace stet::patch {

struct NumberedLine {
  std::size_t number = 0;
  std::string_view text;
};
/// Reads "12" and the separator, which may lack its last space on an empty line.
[[nodiscard]] std::optional<NumberedLine> numbered_line(std::string_view line, std::string_view separator);
[[nodiscard]] std::string with_unicode_escapes_read(std::string_view text);
[[nodiscard]] std::string without_entities(std::string_view text);

/// Context is whatever the two sides share.
[[nodiscard]] HunkEdit as_hunk(const PairEdit& pair);
/// As given; without line numbers; unescaped; without HTML entities; without fences.
[[nodiscard]] std::vector<PairEdit> readings_of(const PairEdit& pair);
/// Those of its two sides, and those with another idea of where a line's sign ends.
[[nodiscard]] std::vector<HunkEdit> readings_of(const HunkEdit& hunk);

}  // namespace stet::patch
