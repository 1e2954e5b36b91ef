// A line that was matched loosely keeps the file's own bytes wherever the reply's two sides agree.
//
//   the file   label: Don’t wait 5 days
//   old side   label: Don't wait 5 days     differs from the file in the apostrophe
//   new side   label: Don't wait 7 days     differs from the old side in the number
//   written    label: Don’t wait 7 days     both differences, as in a three-way merge
#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/outline/language.h"
#include "core/patch/edit.h"
#include "core/patch/placing/drift.h"

namespace stet::patch {

/// `added[index]` without its indent, merged with the removed line that it is a version of.
[[nodiscard]] std::string in_file_spelling(std::span<const QuotedLine> removed, std::span<const std::string_view> added,
                                           std::size_t index, const outline::Language& language);

/// Whether a row of tab-separated cells is quoted with a value in another column.
[[nodiscard]] bool shifts_cells(const QuotedLine& row, const outline::Language& language);
/// `row` with the tabs that the quoted rows have lost. Nothing if its columns cannot be told.
[[nodiscard]] std::optional<std::string> with_lost_tabs(std::string row, std::span<const QuotedLine> quoted);

/// For a hunk that writes `→` where the file has `\u2192`, or has other quotation marks or entities in its context:
/// the hunk as the file would have it. Nothing if there is no such line.
[[nodiscard]] std::optional<HunkEdit> with_file_literals(std::string_view text, const HunkEdit& hunk,
                                                         const outline::Language& language);

}  // namespace stet::patch
