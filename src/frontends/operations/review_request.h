// What a client asks to have reviewed.
#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "frontends/operations/operation.h"
#include "frontends/operations/reviews.h"

namespace stet::operations {

struct ReviewOptions {
  std::optional<std::string> base;
  std::optional<std::string> diff;
  std::string instructions;
  bool verify = true;
  std::size_t samples = 1;
  bool full = false;
  static constexpr auto kFields = std::to_array<FieldNote>({{"base", "Review HEAD against this branch"},
                                                            {"diff", "A unified diff"},
                                                            {"verify", "False skips the second pass"},
                                                            {"samples", "Reviewers for each provider"},
                                                            {"full", "Also send what was reviewed before"}});

  [[nodiscard]] review::Request asking(review::Request::Target target) const {
    review::Request request{
        .target = target, .instructions = instructions, .verify = verify, .samples = samples, .full = full};
    if (target == review::Request::Target::Branch) request.base = base.value_or("");
    if (target == review::Request::Target::Diff) request.diff = diff.value_or("");
    return request;
  }
};
BOOST_DESCRIBE_STRUCT(ReviewOptions, (), (base, diff, instructions, verify, samples, full))

enum class ReviewTarget { Implied, Uncommitted, Staged, Branch, Diff, Pr };
constexpr auto spellings_of(ReviewTarget /*tag*/) {
  return std::to_array<std::string_view>({"", "uncommitted", "staged", "branch", "diff", "pr"});
}

struct ReviewRequest : ReviewOptions {
  ReviewTarget target = ReviewTarget::Implied;
  std::optional<Loose<std::size_t>> pull;
  static constexpr auto kFields = notes_after<ReviewOptions>({
      {"target", "By default the one that `base`, `diff` or `pull` is for, else `uncommitted`."},
      {"pull", "For `pr`."},
  });
};
BOOST_DESCRIBE_STRUCT(ReviewRequest, (ReviewOptions), (target, pull))

[[nodiscard]] Result<review::Request> review_request(const ReviewRequest& request, const Call& call);

}  // namespace stet::operations
