#include "jobs/review/store/archive.h"

#include <algorithm>
#include <iterator>

#include "core/base/codec.h"
#include "core/base/hash.h"
#include "infra/git/repository.h"
#include "infra/store/bodies.h"
#include "infra/store/history.h"
#include "infra/store/store.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"
#include "jobs/review/store/stored.h"

namespace stet::review {
namespace {

constexpr std::string_view kDiffRecord = "review_diff";
constexpr std::string_view kFeedbackRecord = "review_feedback";
constexpr std::string_view kSeriesRecord = "review_series";

struct DiffRecord {
  std::string diff;
};
BOOST_DESCRIBE_STRUCT(DiffRecord, (), (diff))

struct FeedbackRecord {
  bool accepted = false;
  Trace finding;
  std::string why;
  std::vector<std::string> names;
};
BOOST_DESCRIBE_STRUCT(FeedbackRecord, (), (accepted, finding, why, names))

struct SeriesRecord {
  std::string last_review;
};
BOOST_DESCRIBE_STRUCT(SeriesRecord, (), (last_review))

}  // namespace

Result<Archive> Archive::open(const Services& services) {
  store::Records* records = STET_TRY(services.store.records());
  const auto repository = git::Repository::open(services.workspace.root());
  const auto url = repository ? repository->remote_url("origin") : std::nullopt;
  std::vector<std::string> scopes;
  if (url) scopes.push_back(git::remote_name_of(*url));
  for (auto& [key, folder] : STET_TRY(workspace::shared_scopes(services.store, services.workspace.root()))) {
    // In a shared store, the root's key may also be that of someone else's project.
    if (!url || !folder.empty()) scopes.push_back(std::move(key));
  }
  return Archive(*records, std::move(scopes));
}

Result<> Archive::add(const Review& review, std::string_view series) const {
  for (const std::string_view kind : {kReviewRecord, kDiffRecord, kSeriesRecord})
    STET_TRY(store::expire_history(*records_, kind));
  STET_TRY(records_->put(
      {std::string(kDiffRecord), review.id, scopes_.front(), to_json(DiffRecord{review.diff}), review.time_ms}));
  STET_TRY(records_->put({std::string(kReviewRecord), review.id, scopes_.front(), to_json(review), review.time_ms}));
  if (series.empty()) return {};
  return records_->put({std::string(kSeriesRecord), series_id(series), scopes_.front(),
                        to_json(SeriesRecord{review.id}), review.time_ms});
}

std::string Archive::series_id(std::string_view series) const {
  return hash_hex(scopes_.front()) + ':' + hash_hex(series);
}

Result<std::optional<Review>> Archive::last_of(std::string_view series) const {
  const auto record = STET_TRY(store::get_body<SeriesRecord>(*records_, kSeriesRecord, series_id(series)));
  if (!record) return std::nullopt;
  return review(record->last_review);
}

Result<> Archive::add_verdicts(std::vector<Review>& reviews) const {
  std::map<std::string, Verdict> verdicts;
  for (const Judgement& given : STET_TRY(judgements())) verdicts.emplace(given.trace.id, given.verdict);
  for (Review& review : reviews) {
    for (Finding* finding : review.listed_findings()) finding->verdict = verdicts[finding->id];
    for (Finding& finding : review.rejected) finding.verdict = verdicts[finding.id];
  }
  return {};
}

Result<std::vector<Review>> Archive::reviews(std::size_t most) const {
  std::vector<Review> reviews;
  for (const std::string& scope : scopes_) {
    auto found = STET_TRY(store::list_bodies<Review>(*records_, {std::string(kReviewRecord), scope, most}));
    std::ranges::move(found, std::back_inserter(reviews));
  }
  std::ranges::stable_sort(reviews, std::greater(), &Review::time_ms);
  if (most > 0 && reviews.size() > most) reviews.resize(most);
  STET_TRY(add_verdicts(reviews));
  return reviews;
}

Result<std::optional<Review>> Archive::review(std::string_view id) const {
  const auto record = STET_TRY(records_->get(kReviewRecord, id));
  if (!record || std::ranges::find(scopes_, record->scope) == scopes_.end()) return std::nullopt;
  std::vector<Review> found{from_json_leniently<Review>(record->body)};
  STET_TRY(add_verdicts(found));
  if (auto stored = STET_TRY(store::get_body<DiffRecord>(*records_, kDiffRecord, id))) {
    found.front().diff = std::move(stored->diff);
  }
  return std::move(found.front());
}

Result<> Archive::judge(const Judgement& judgement) const {
  for (const std::string& scope : scopes_) {
    const std::string id = hash_hex(scope) + ':' + judgement.trace.id;
    if (judgement.verdict != Verdict::None && scope == scopes_.front()) {
      const FeedbackRecord body{judgement.verdict == Verdict::Accepted, judgement.trace, judgement.why,
                                judgement.names};
      STET_TRY(records_->put({std::string(kFeedbackRecord), id, scope, to_json(body)}));
    } else {
      std::ignore = STET_TRY(records_->remove(kFeedbackRecord, id));
    }
  }
  return {};
}

Result<std::vector<Judgement>> Archive::judgements_in(std::optional<std::string> project) const {
  auto records =
      STET_TRY(store::list_bodies<FeedbackRecord>(*records_, {std::string(kFeedbackRecord), std::move(project)}));
  std::vector<Judgement> all;
  all.reserve(records.size());
  for (auto& [accepted, trace, why, names] : records) {
    all.push_back(
        {std::move(trace), accepted ? Verdict::Accepted : Verdict::Rejected, std::move(why), std::move(names)});
  }
  return all;
}

Result<std::vector<Judgement>> Archive::judgements() const {
  std::vector<Judgement> all;
  for (const std::string& scope : scopes_) std::ranges::move(STET_TRY(judgements_in(scope)), std::back_inserter(all));
  return all;
}

Result<Priors> Archive::priors() const {
  Priors priors;
  for (const Judgement& given : STET_TRY(judgements_in(std::nullopt))) {
    for (const auto& [provider, category] : given.trace.finders) {
      Prior& prior = priors[{provider, category}];
      ++(given.verdict == Verdict::Accepted ? prior.alpha : prior.beta);
    }
  }
  return priors;
}

}  // namespace stet::review
