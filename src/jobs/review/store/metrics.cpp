#include "jobs/review/store/metrics.h"

#include <algorithm>
#include <span>

#include "core/base/codec.h"
#include "infra/store/store.h"
#include "jobs/review/store/archive.h"
#include "jobs/review/store/stored.h"

namespace stet::review {
namespace {

struct Totals {
  double reviews = 0;
  double incomplete = 0;
  double with_context = 0;
  double with_instructions = 0;
  double context_ms = 0;
  double merged = 0;
  double distinct = 0;
  double unplaced = 0;
  double shown = 0;
  double checked = 0;
  double refuted = 0;
  double planned = 0;
  double planning_dollars = 0;
  double priced = 0;
  double dollars = 0;

  void add(const Review& review) {
    const Measures& measures = review.measures;
    const auto findings = static_cast<double>(review.findings.size() + review.unplaced.size());
    ++reviews;
    incomplete += review.complete() ? 0 : 1;
    with_context += measures.context_files > 0 ? 1 : 0;
    with_instructions += measures.had_instructions ? 1 : 0;
    context_ms += static_cast<double>(measures.context_ms);
    shown += findings;
    merged += findings + static_cast<double>(review.quieted + review.refuted.size());
    distinct += static_cast<double>(measures.distinct_findings);
    unplaced += static_cast<double>(review.unplaced.size());
    refuted += static_cast<double>(review.refuted.size());
    checked += static_cast<double>(review.refuted.size());
    for (const Finding* finding : review.all_findings()) checked += finding->verification ? 1 : 0;
    planned += measures.planning_dollars ? 1 : 0;
    planning_dollars += measures.planning_dollars.value_or(0);
    // A review that called no model says nothing of what one costs.
    if (review.spend.calls > 0 && review.spend.unpriced_calls == 0) {
      ++priced;
      dollars += review.spend.dollars;
    }
  }
};

MeasureTable prior_table(const Priors& priors) {
  MeasureTable table{"priors", "Precision by reviewer and category"};
  for (const auto& [finder, prior] : priors) {
    table.rows.push_back({finder.first + ' ' + finder.second,
                          {{"accepted", "Accepted", MeasureUnit::Count, prior.alpha - Prior{}.alpha},
                           {"rejected", "Rejected", MeasureUnit::Count, prior.beta - Prior{}.beta},
                           {"precision", "Prior", MeasureUnit::Share, prior.precision()}}});
  }
  return table;
}

/// `judgements` are newest first.
std::optional<double> accepted_share(std::span<const Judgement> judgements) {
  return ratio_of(static_cast<double>(std::ranges::count(judgements, Verdict::Accepted, &Judgement::verdict)),
                  static_cast<double>(judgements.size()));
}

}  // namespace

Result<MeasureGroup> measures(const Services& services) {
  constexpr std::size_t kRecent = 20;
  const Archive archive = STET_TRY(Archive::open(services));
  Totals all;
  for (const store::Record& record : STET_TRY(STET_TRY(services.store.records())->list({std::string(kReviewRecord)}))) {
    all.add(from_json_leniently<Review>(record.body));
  }
  const auto judged = STET_TRY(archive.judgements_in(std::nullopt));
  using enum MeasureUnit;
  return MeasureGroup{
      "review",
      "Reviews",
      {{"reviews", "Reviews", Count, all.reviews},
       {"incomplete", "Incomplete", Share, ratio_of(all.incomplete, all.reviews)},
       {"withContext", "With project context", Share, ratio_of(all.with_context, all.reviews)},
       {"withInstructions", "With custom instructions", Share, ratio_of(all.with_instructions, all.reviews)},
       {"contextTime", "Time to gather context", Milliseconds, ratio_of(all.context_ms, all.reviews)},
       {"mergedFindings", "Findings after merging", Count, all.merged},
       {"distinctFindings", "Findings if only identical ones were joined", Count, all.distinct},
       {"unplaced", "Findings not placed", Share, ratio_of(all.unplaced, all.shown)},
       {"refuted", "Refuted by the second pass", Share, ratio_of(all.refuted, all.checked)},
       {"verdicts", "Findings with feedback", Count, static_cast<double>(judged.size())},
       {"accepted", "Accepted", Share, accepted_share(judged)},
       {"acceptedRecently", "Accepted, of the last 20", Share,
        accepted_share(std::span(judged).first(std::min(judged.size(), kRecent)))},
       {"cost", "Cost of a review", Dollars, ratio_of(all.dollars, all.priced)},
       {"planningCost", "Cost of planning", Dollars, ratio_of(all.planning_dollars, all.planned)}},
      {prior_table(STET_TRY(archive.priors()))}};
}

}  // namespace stet::review
