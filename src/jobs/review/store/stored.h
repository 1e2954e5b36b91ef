// Reviews as they are kept in Records. Fields are only ever added.
#pragma once
#include "core/base/json.h"
#include "jobs/review/finding.h"

namespace stet::review {
/// Without the diff, which is large and has a record of its own, and without verdicts, which change.
[[nodiscard]] json::value stored_form(const Review& review);
[[nodiscard]] Review review_from_stored(const json::value& stored);
}  // namespace stet::review
