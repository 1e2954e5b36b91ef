// A project's reviews and verdicts in Records.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "jobs/review/merge/merge.h"
#include "jobs/review/merge/trace.h"
#include "jobs/services.h"

namespace stet::store {
class Records;
}

namespace stet::review {

struct Judgement {
  Trace trace;
  Verdict verdict = Verdict::None;
  std::string why;                 ///< The reason for a rejection, which later reviewers are told.
  std::vector<std::string> names;  ///< Those in the code that the reason is about.
};

class Archive {
 public:
  /// A project is known by its remote `origin`, so that a team's clones share one history; without one, by its key.
  [[nodiscard]] static Result<Archive> open(const Services& services);

  /// `series` names the branch or pull request that it is of, if any.
  [[nodiscard]] Result<> add(const Review& review, std::string_view series) const;
  [[nodiscard]] Result<std::optional<Review>> last_of(std::string_view series) const;
  /// Newest first, without diffs. `most` is 0 for all.
  [[nodiscard]] Result<std::vector<Review>> reviews(std::size_t most) const;
  [[nodiscard]] Result<std::optional<Review>> review(std::string_view id) const;

  /// None removes it.
  [[nodiscard]] Result<> judge(const Judgement& judgement) const;
  [[nodiscard]] Result<std::vector<Judgement>> judgements() const;
  /// Newest first; of all projects if none is given.
  [[nodiscard]] Result<std::vector<Judgement>> judgements_in(std::optional<std::string> project) const;
  /// Counted afresh from the verdicts of all projects, so that a changed verdict is never counted twice.
  [[nodiscard]] Result<Priors> priors() const;

 private:
  Archive(store::Records& records, std::vector<std::string> scopes) : records_(&records), scopes_(std::move(scopes)) {}
  [[nodiscard]] std::string series_id(std::string_view series) const;
  [[nodiscard]] Result<> add_verdicts(std::vector<Review>& reviews) const;

  store::Records* records_;
  std::vector<std::string> scopes_;  ///< The first is written to.
};

/// The kind of record that holds a review.
inline constexpr std::string_view kReviewRecord = "review";

}  // namespace stet::review
