// A review on GitHub. Each posted finding hides its Trace, so the pull request itself remembers what was said.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "jobs/review/input/plan.h"
#include "jobs/review/merge/trace.h"

namespace stet::review {

struct Posted {
  bool posted = false;  ///< False when there was nothing new to say.
  std::string url;
  std::size_t inline_comments = 0;
  std::size_t in_body = 0;
  std::size_t repeats = 0;  ///< Left out, having been posted before.
};

/// Leaves at most one review. Needs a Plan of a pull request.
[[nodiscard]] Result<Posted> post_review(const Plan& plan, const Review& review);

/// The posted findings that have a thumbs-down.
[[nodiscard]] Result<std::vector<Trace>> voted_down(const github::Client& github);

}  // namespace stet::review
