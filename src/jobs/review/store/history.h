// Past reviews, and what users do with their findings.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/snapshot.h"
#include "jobs/landing/landing.h"
#include "jobs/review/finding.h"
#include "jobs/services.h"

namespace stet::review {

/// This project's reviews, newest first, with each finding's verdict as it is now. `most` is 0 for all.
/// Only past_review() brings the diff.
[[nodiscard]] Result<std::vector<Review>> past_reviews(const Services& services, std::size_t most);
/// By default, the last one. Fails with NotFound.
[[nodiscard]] Result<Review> past_review(const Services& services, std::string_view id = {});
/// From the newest review that has it. The start of an id will do, if only one fits.
[[nodiscard]] Result<Finding> past_finding(const Services& services, std::string_view id);

/// Moves the priors of the finding's reviewers. A rejected finding stays quiet in later runs. A new verdict takes
/// the place of an earlier one, and None takes it back. A rejection's `why` becomes a Lesson.
[[nodiscard]] Result<Finding> give_feedback(const Services& services, std::string_view finding_id, Verdict verdict,
                                            std::string_view why = {});

/// The whole of a file after the reviewed change, with secrets redacted. NotFound if it is no longer to be had.
[[nodiscard]] Result<std::string> reviewed_text(const Services& services, const Review& review,
                                                const std::string& path);

/// Sets each finding's `outdated` and `applied`.
void compare_with_work_tree(const Services& services, Review& review);

/// Where a finding is in `text`, a later state of its file. Sure enough for a comment, not for a write.
[[nodiscard]] std::optional<Span> find_again(const Finding& finding, std::string_view text);
/// Whether its replacement already stands at `span`, where it was found again.
[[nodiscard]] bool is_fixed(const Finding& finding, std::string_view text, Span span);
/// The finding's replacement on `current`, a file or a buffer, fenced to its block. Refused if the finding has
/// none, or the quoted text has changed.
[[nodiscard]] Result<landing::Proposal> propose_fix(const Services& services, const Finding& finding,
                                                    const Snapshot& current);

}  // namespace stet::review
