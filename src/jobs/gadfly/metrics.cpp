#include "jobs/gadfly/metrics.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "jobs/gadfly/memory.h"

namespace stet::gadfly {
namespace {

Measure latency_measure(std::string key, std::string label, std::vector<double> times, double share) {
  Measure measure{std::move(key), std::move(label), MeasureUnit::Milliseconds, std::nullopt};
  if (times.empty()) return measure;
  std::ranges::sort(times);
  measure.value = times[static_cast<std::size_t>(std::ceil(share * static_cast<double>(times.size()))) - 1];
  return measure;
}

Measure count_measure(std::string key, std::string label, std::int64_t count) {
  return {std::move(key), std::move(label), MeasureUnit::Count, static_cast<double>(count)};
}

std::vector<Measure> outcome_measures(const RuleTally& tally) {
  const auto revised = static_cast<double>(tally.revised);
  return {count_measure("shown", "Flags shown", tally.shown),
          count_measure("revised", "Revised", tally.revised),
          count_measure("dismissed", "Dismissed", tally.dismissed),
          {"usefulness", "Revised, of those answered", MeasureUnit::Share,
           ratio_of(revised, revised + static_cast<double>(tally.dismissed))}};
}

}  // namespace

Result<MeasureGroup> measures(const Services& services) {
  const Tallies tallies = STET_TRY(STET_TRY(Memory::open(services)).tallies());
  std::vector<std::pair<std::string, RuleTally>> rules(tallies.rules.begin(), tallies.rules.end());
  std::stable_sort(rules.begin(), rules.end(),
                   [](const auto& a, const auto& b) { return a.second.shown > b.second.shown; });
  RuleTally total;
  MeasureTable table{"rules", "By rule", {}};
  for (const auto& [id, tally] : rules) {
    total = {total.shown + tally.shown, total.revised + tally.revised, total.dismissed + tally.dismissed};
    table.rows.push_back({id, outcome_measures(tally)});
  }
  MeasureGroup group{"gadfly", "Gadfly", outcome_measures(total), {std::move(table)}};
  group.measures.insert(
      group.measures.end(),
      {latency_measure("builtinLatencyP50", "Built-in critic, median time", tallies.latency.builtin, 0.5),
       latency_measure("builtinLatencyP95", "Built-in critic, 95th percentile", tallies.latency.builtin, 0.95),
       latency_measure("modelLatencyP50", "Model critic, median time", tallies.latency.model, 0.5),
       latency_measure("modelLatencyP95", "Model critic, 95th percentile", tallies.latency.model, 0.95),
       count_measure("guardPassed", "Model's wording passed", tallies.guard.passed),
       count_measure("guardWithheld", "Withheld, in part or whole", tallies.guard.withheld),
       count_measure("guardReworded", "Reworded by an earlier guard", tallies.guard.reworded),
       count_measure("guardDropped", "Dropped by an earlier guard", tallies.guard.dropped)});
  return group;
}

}  // namespace stet::gadfly
