#include "jobs/admin/stats.h"

#include <fmt/format.h>

#include <map>

#include "core/base/codec.h"
#include "infra/model/models.h"
#include "infra/store/store.h"

namespace stet::admin {
namespace {

struct UsageTotal {
  double calls = 0;
  double failed = 0;
  double unpriced = 0;
  double input_tokens = 0;
  double output_tokens = 0;
  double milliseconds = 0;
  double dollars = 0;

  void add(const model::UsageRecord& call) {
    ++calls;
    failed += call.outcome == name_of(model::Stop::Done) || call.outcome == name_of(model::Stop::Tool) ? 0 : 1;
    unpriced += call.cost ? 0 : 1;
    input_tokens += static_cast<double>(call.input_tokens);
    output_tokens += static_cast<double>(call.output_tokens);
    milliseconds += static_cast<double>(call.latency_ms);
    dollars += call.cost.value_or(0);
  }

  [[nodiscard]] std::vector<Measure> measures() const {
    using enum MeasureUnit;
    return {{"calls", "Calls", Count, calls},
            {"failedCalls", "Failed", Count, failed},
            {"inputTokens", "Tokens in", Count, input_tokens},
            {"outputTokens", "Tokens out", Count, output_tokens},
            {"latency", "Mean time", Milliseconds, ratio_of(milliseconds, calls)},
            {"cost", "Cost", Dollars, calls > 0 && unpriced == calls ? std::nullopt : std::optional(dollars)},
            {"unpricedCalls", "Unpriced", Count, unpriced}};
  }
};

std::vector<MeasureRow> usage_rows(const std::map<std::string, UsageTotal>& totals) {
  std::vector<MeasureRow> rows;
  rows.reserve(totals.size());
  for (const auto& [name, total] : totals) rows.push_back({name, total.measures()});
  return rows;
}

Result<MeasureGroup> usage_measures(const Services& services) {
  constexpr std::size_t kMostCalls = 100'000;  // All are in memory at once, and a team's store may hold millions.
  UsageTotal all;
  std::map<std::string, UsageTotal> by_model;
  std::map<std::string, UsageTotal> by_purpose;
  auto* records = STET_TRY(services.store.records());
  const auto calls = STET_TRY(records->list({.kind = std::string(model::kUsageRecord), .most = kMostCalls}));
  for (const auto& record : calls) {
    const auto call = from_json_leniently<model::UsageRecord>(record.body);
    all.add(call);
    by_model[call.provider + "/" + call.model].add(call);
    by_purpose[call.purpose].add(call);
  }
  return MeasureGroup{
      "usage",
      calls.size() < kMostCalls ? "Model calls" : fmt::format("Model calls (the last {})", kMostCalls),
      all.measures(),
      {{"models", "By model", usage_rows(by_model)}, {"purposes", "By purpose", usage_rows(by_purpose)}}};
}

}  // namespace

Result<std::vector<MeasureGroup>> gather_stats(const Services& services, std::span<const JobMeasures> jobs) {
  std::vector<MeasureGroup> groups;
  for (const JobMeasures measures : jobs) groups.push_back(STET_TRY(measures(services)));
  groups.push_back(STET_TRY(usage_measures(services)));
  return groups;
}

}  // namespace stet::admin
