#include "frontends/operations/review_request.h"

#include <vector>

#include "core/base/strings.h"

namespace stet::operations {
namespace {

/// With no `target`, the field that only one target takes names it.
Result<ReviewTarget> target_of(const ReviewRequest& request, const Call& call) {
  if (request.target != ReviewTarget::Implied) return request.target;
  std::vector<ReviewTarget> implied;
  if (request.base) implied.push_back(ReviewTarget::Branch);
  if (request.diff) implied.push_back(ReviewTarget::Diff);
  if (request.pull) implied.push_back(ReviewTarget::Pr);
  if (implied.size() > 1) return call.wrong("target", join(list_of(implied, name_of<ReviewTarget>), " or "));
  return implied.empty() ? ReviewTarget::Uncommitted : implied.front();
}

}  // namespace

Result<review::Request> review_request(const ReviewRequest& request, const Call& call) {
  using Target = review::Request::Target;
  const ReviewTarget target = STET_TRY(target_of(request, call));
  if (target == ReviewTarget::Branch) {
    STET_TRY(call.require_words("base", request.base.value_or("")));
    return request.asking(Target::Branch);
  }
  if (target == ReviewTarget::Diff) {
    STET_TRY(call.require_words("diff", request.diff.value_or("")));
    return request.asking(Target::Diff);
  }
  if (target == ReviewTarget::Pr) {
    if (!request.pull || request.pull->value == 0) return call.wrong("pull", "the number of a pull request");
    review::Request asked = request.asking(Target::PullRequest);
    asked.pull = request.pull->value;
    return asked;
  }
  return request.asking(target == ReviewTarget::Staged ? Target::Staged : Target::Uncommitted);
}

}  // namespace stet::operations
