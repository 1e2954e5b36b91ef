// Fitting what a section tool brings to a document that is not Markdown, since models write Markdown out of habit.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/outline/outline.h"
#include "core/text/change_set.h"

namespace stet::patch::sections {

/// Where new text goes.
struct Setting {
  const outline::Language& language;
  const outline::Ranks& ranks;
  std::string_view old;        ///< What it replaces. A line that stood there is left as it is.
  std::string_view following;  ///< Up to the next heading.
  std::string_view title;      ///< Of its section.
  std::size_t level = 0;
  /// What to add to a count of hashes to get a level, if the tool has shown how it counts.
  std::optional<std::ptrdiff_t> shift;
};

/// `content` with its headings in the document's syntax, and without the back matter that follows anyway.
[[nodiscard]] std::string fitted(std::string_view content, const Setting& setting);

/// Where the text that ends at `end` ends without its back matter, and if `or_rule`, without a closing rule.
[[nodiscard]] std::size_t above_back_matter(const outline::Language& language, std::string_view text, std::size_t end,
                                            bool or_rule = false);

/// The change that adds items to the list that ends `own`, or rows to the table, if that is what `content` is.
[[nodiscard]] std::optional<ChangeSet> join_last_block(const outline::Language& language, std::string_view text,
                                                       Span own, std::string_view content);

}  // namespace stet::patch::sections
