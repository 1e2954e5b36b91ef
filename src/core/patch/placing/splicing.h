// From a hunk and the place where it fits to the splices that make it.
#pragma once
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/anchor/line_match.h"
#include "core/patch/placing/draft.h"

namespace stet::patch {

/// The lines of a hunk but for those of one role. They view the hunk.
[[nodiscard]] std::vector<anchor::WantedLine> wanted_lines(const HunkEdit& hunk,
                                                           EditLine::Role without = EditLine::Role::Added);
/// Changes only the removed and added lines. The added ones take the file's line ends and lose the reply's drift.
[[nodiscard]] Placed splice_hunk(Draft& draft, const HunkEdit& hunk, const anchor::LineFit& fit);
/// An added line that stands for lines which the hunk removes, or that it leaves out.
[[nodiscard]] std::optional<std::string_view> added_elision(const HunkEdit& hunk, const outline::Language& language);
/// Where `text` already has `wanted` around `span`, as when an insertion is sent twice.
[[nodiscard]] std::optional<Span> already_around(std::string_view text, Span span, std::string_view wanted);

}  // namespace stet::patch
