#include "jobs/review/store/archive.h"

#include "core/base/hash.h"
#include "infra/git/repository.h"
#include "infra/store/history.h"
#include "infra/store/store.h"
#include "infra/workspace/workspace.h"
#include "jobs/review/store/stored.h"

namespace stet::review {
namespace {

constexpr std::string_view kDiffRecord = "review_diff";
constexpr std::string_view kFeedbackRecord = "review_feedback";

}  // namespace

Result<Archive> Archive::open(const Services& services) {
  store::Records* records = STET_TRY(services.store.records());
  const auto repository = git::Repository::open(services.workspace.root());
  const auto url = repository ? repository->remote_url("origin") : std::nullopt;
  return Archive(*records, url ? git::remote_name_of(*url) : services.workspace.root().string());
}

Result<> Archive::add(const Review& review) const {
  for (const std::string_view kind : {kReviewRecord, kDiffRecord}) STET_TRY(store::expire_history(*records_, kind));
  STET_TRY(records_->put(
      {std::string(kDiffRecord), review.id, project_, json::object{{"diff", review.diff}}, review.time_ms}));
  return records_->put({std::string(kReviewRecord), review.id, project_, stored_form(review), review.time_ms});
}

Result<> Archive::add_verdicts(std::vector<Review>& reviews) const {
  std::map<std::string, Verdict> verdicts;
  for (const auto& [trace, verdict] : STET_TRY(judgements())) verdicts.emplace(trace.id, verdict);
  for (Review& review : reviews) {
    for (Finding& finding : review.findings) finding.verdict = verdicts[finding.id];
    for (Finding& finding : review.unplaced) finding.verdict = verdicts[finding.id];
  }
  return {};
}

Result<std::vector<Review>> Archive::reviews(std::size_t most) const {
  std::vector<Review> reviews;
  for (const store::Record& record : STET_TRY(records_->list({std::string(kReviewRecord), project_, most}))) {
    reviews.push_back(review_from_stored(record.body));
  }
  STET_TRY(add_verdicts(reviews));
  return reviews;
}

Result<std::optional<Review>> Archive::review(std::string_view id) const {
  const auto record = STET_TRY(records_->get(kReviewRecord, id));
  if (!record || record->scope != project_) return std::nullopt;
  std::vector<Review> found{review_from_stored(record->body)};
  STET_TRY(add_verdicts(found));
  if (const auto diff = STET_TRY(records_->get(kDiffRecord, id))) {
    found.front().diff = string_field(diff->body, "diff").value_or("");
  }
  return std::move(found.front());
}

Result<> Archive::judge(const Judgement& judgement) const {
  const std::string id = hash_hex(project_) + ':' + judgement.trace.id;
  if (judgement.verdict != Verdict::None) {
    const json::object body{{"accepted", judgement.verdict == Verdict::Accepted},
                            {"finding", stored_form(judgement.trace)}};
    return records_->put({std::string(kFeedbackRecord), id, project_, body});
  }
  const auto removed = records_->remove(kFeedbackRecord, id);
  return removed ? Result<>() : std::unexpected(removed.error());
}

Result<std::vector<Judgement>> Archive::judgements_in(std::optional<std::string> project) const {
  std::vector<Judgement> all;
  for (const store::Record& record : STET_TRY(records_->list({std::string(kFeedbackRecord), std::move(project)}))) {
    all.push_back({trace_from_stored(field(record.body, "finding")),
                   bool_field(record.body, "accepted") == true ? Verdict::Accepted : Verdict::Rejected});
  }
  return all;
}

Result<std::vector<Judgement>> Archive::judgements() const { return judgements_in(project_); }

Result<Priors> Archive::priors() const {
  Priors priors;
  for (const auto& [trace, verdict] : STET_TRY(judgements_in(std::nullopt))) {
    for (const auto& finder : trace.finders) {
      ++(verdict == Verdict::Accepted ? priors[finder].alpha : priors[finder].beta);
    }
  }
  return priors;
}

}  // namespace stet::review
