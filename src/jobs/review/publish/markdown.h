// Reviews in Markdown, for report files and for GitHub.
#pragma once
#include <string>
#include <string_view>

#include "jobs/review/finding.h"

namespace stet::review {

/// A model's words as one line of Markdown that can do nothing: no mention, link, image, HTML or fence.
[[nodiscard]] std::string inert_markdown(std::string_view text);
/// All of it but its code. `with_place` is for a finding that is not shown on its line.
[[nodiscard]] std::string finding_markdown(const Finding& finding, bool with_place);
/// Whether a source has words that the finding's own description and suggestion lack.
[[nodiscard]] bool says_more(const Source& source, const Finding& finding);
/// The summary, the failures and what was left out.
[[nodiscard]] std::string overview_markdown(const Review& review);

[[nodiscard]] std::string merged_report(const Review& review);
/// One reviewer's own words.
[[nodiscard]] std::string reviewer_report(const Review& review, const ReviewerResult& reviewer);

}  // namespace stet::review
