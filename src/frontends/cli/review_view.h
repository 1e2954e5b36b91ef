// Reviews on a terminal.
#pragma once
#include <vector>

#include "frontends/shared/command.h"
#include "jobs/review/review.h"

namespace stet::cli {

enum class ReviewFormat { Text, Json, Sarif, Rdjsonl };
/// From `--format` and `--json`.
[[nodiscard]] Result<ReviewFormat> review_format(const frontend::Invocation& invocation);

void print_finding(frontend::Console& console, const review::Finding& finding);
/// `more` joins the JSON form.
void print_review(const frontend::Invocation& invocation, const review::Review& review, ReviewFormat format,
                  const json::object& more = {});

/// What was found to go with the diff, as notes.
void note_context(frontend::Console& console, const review::Plan& plan);
/// For `--plan-only`. The JSON form, and the text with `in_full`, have each prompt word for word.
void print_review_plan(const frontend::Invocation& invocation, const review::Plan& plan,
                       const std::vector<review::Assignment>& assignments, bool in_full);

}  // namespace stet::cli
