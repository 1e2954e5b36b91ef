// What this workspace's model calls cost over a range of time, and what came of them.
#include <map>
#include <tuple>

#include "core/base/strings.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/usage.h"
#include "infra/model/models.h"
#include "infra/store/records.h"
#include "infra/store/store.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"
#include "jobs/review/review.h"

namespace stet::operations {
namespace {

constexpr std::size_t kMostActivity = 100'000;

struct ActivityRequest {
  std::string since = "0";
  static constexpr auto kFields = std::to_array<FieldNote>({{"since", "In milliseconds since 1970."}});
};
BOOST_DESCRIBE_STRUCT(ActivityRequest, (), (since))

struct Spending : Usage {
  std::int64_t time_ms = 0;
  std::string model;
  std::string purpose;
  static constexpr auto kFields =
      notes_after<Usage>({{"time_ms", "The start of a quarter of an hour, which lies in one day in every time zone."}});
};
BOOST_DESCRIBE_STRUCT(Spending, (Usage), (time_ms, model, purpose))

struct Activity {
  std::vector<Spending> spending;
  std::size_t changes = 0;
  std::size_t changes_undone = 0;
  std::size_t parts_undone = 0;
  std::size_t reviews = 0;
  std::size_t findings = 0;
  std::size_t findings_accepted = 0;
  std::size_t findings_rejected = 0;
};
BOOST_DESCRIBE_STRUCT(Activity, (),
                      (spending, changes, changes_undone, parts_undone, reviews, findings, findings_accepted,
                       findings_rejected))

Result<std::vector<Spending>> spending_since(const Services& services, std::int64_t since_ms) {
  constexpr std::int64_t kQuarterMs = std::int64_t{15} * 60 * 1000;
  const std::string key = STET_TRY(workspace::project_key(services.store, services.workspace.root()));
  auto* records = STET_TRY(services.store.records());
  std::map<std::tuple<std::int64_t, std::string, std::string>, Spend> totals;
  for (const store::Record& record : STET_TRY(records->list({std::string(model::kUsageRecord), key, kMostActivity}))) {
    if (record.created_ms < since_ms) break;
    const auto used = from_json_leniently<model::UsageRecord>(record.body);
    Spend& total =
        totals[{record.created_ms / kQuarterMs * kQuarterMs, used.provider + "/" + used.model, used.purpose}];
    ++total.calls;
    total.unpriced_calls += used.cost ? 0 : 1;
    total.input_tokens += used.input_tokens;
    total.output_tokens += used.output_tokens;
    total.dollars += used.cost.value_or(0);
  }
  return list_of(totals, [](const auto& entry) {
    const auto& [time_ms, model, purpose] = entry.first;
    return Spending{usage_of(entry.second), time_ms, model, purpose};
  });
}

Result<> count_changes(const Services& services, std::int64_t since_ms, Activity& activity) {
  for (const landing::HistoryEntry& entry : STET_TRY(landing::history(services, kMostActivity))) {
    if (entry.time_ms < since_ms) break;
    // The undo of one hunk is a change of its own in the history.
    if (entry.summary.starts_with("Undo part of: ")) {
      activity.parts_undone += entry.undone ? 0 : 1;
    } else {
      ++activity.changes;
      activity.changes_undone += entry.undone ? 1 : 0;
    }
  }
  return {};
}

Result<> count_findings(const Services& services, std::int64_t since_ms, Activity& activity) {
  std::map<std::string, review::Verdict> verdicts;  // A finding may stand in several reviews.
  for (const review::Review& review : STET_TRY(review::past_reviews(services, 0))) {
    if (review.time_ms < since_ms) break;
    ++activity.reviews;
    for (const review::Finding* finding : review.all_findings()) verdicts.emplace(finding->id, finding->verdict);
  }
  activity.findings = verdicts.size();
  for (const auto& [id, verdict] : verdicts) {
    activity.findings_accepted += verdict == review::Verdict::Accepted ? 1 : 0;
    activity.findings_rejected += verdict == review::Verdict::Rejected ? 1 : 0;
  }
  return {};
}

Outcome<Activity> read_activity(const ActivityRequest& request, const Call& call) {
  const auto since = parse_count(request.since);
  if (!since) return call.wrong("since", "a number of milliseconds");
  const auto since_ms = static_cast<std::int64_t>(*since);
  Activity activity{STET_TRY(spending_since(call.services, since_ms))};
  STET_TRY(count_changes(call.services, since_ms, activity));
  STET_TRY(count_findings(call.services, since_ms, activity));
  return activity;
}

}  // namespace

const Operation kActivity =
    declare<read_activity>("activity", Effect::Reads, "What this folder's model calls cost, and what was kept");

}  // namespace stet::operations
