// Places a hunk on whole lines.
#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/anchor/line_match.h"
#include "core/patch/placing/draft.h"

namespace stet::patch {

/// Nothing if no reading fits anywhere.
[[nodiscard]] std::optional<Placed> place_on_lines(Draft& draft, std::span<const HunkEdit> readings,
                                                   anchor::Strictness loosest = anchor::Strictness::Slips);
struct HunkPlace {
  std::size_t begin = 0;
  Span changed;  ///< Without the context around it, which a neighbour may share.
};
/// The places among which place_on_lines() has to choose, in order.
[[nodiscard]] std::vector<HunkPlace> places_of(std::string_view text, std::span<const HunkEdit> readings);
/// For a hunk that skips some of its context with `...`: each part comes after the one before it.
[[nodiscard]] std::optional<Placed> place_in_parts(Draft& draft, const HunkEdit& hunk);
/// Where the file already has the hunk's new side, if that says anything.
[[nodiscard]] std::optional<Span> find_new_side(std::string_view text, const HunkEdit& hunk, anchor::Strictness level);

}  // namespace stet::patch
