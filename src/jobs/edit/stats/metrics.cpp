#include "jobs/edit/stats/metrics.h"

#include <algorithm>

#include "infra/store/store.h"
#include "jobs/edit/stats/ledger.h"
#include "jobs/edit/stats/tally.h"

namespace stet::edit {
namespace {

Measure acceptance_of(const Bodies& bodies) {
  return {"acceptance", "Changes accepted", MeasureUnit::Share,
          ratio_of(tally(bodies, "taken").sum, tally(bodies, "offered").sum)};
}

MeasureRow arm_row(const Bodies& all, bool with_marks) {
  Bodies bodies = all;
  std::erase_if(bodies, [&](const auto& body) {
    return string_field(body, "arm") != arm_name(with_marks) || field(body, "changes").is_null();
  });
  const auto count = static_cast<double>(bodies.size());
  const double tokens = tally(bodies, "triage", "tokens").sum + tally(bodies, "generate", "tokens").sum;
  const auto triage_cost = cost_of_step(bodies, "triage");
  const auto main_cost = cost_of_step(bodies, "generate");
  return {with_marks ? "with marks" : "without marks",
          {{"edits", "Edits", MeasureUnit::Count, count},
           acceptance_of(bodies),
           {"heldBack", "Held back", MeasureUnit::Count, tally(bodies, "heldBack").sum},
           {"refusalRate", "Refused", MeasureUnit::Share, tally(bodies, "refused").mean()},
           {"tokens", "Tokens each", MeasureUnit::Number, ratio_of(tokens, count)},
           {"cost", "Cost each", MeasureUnit::Dollars,
            triage_cost && main_cost ? ratio_of(*triage_cost + *main_cost, count) : std::nullopt}}};
}

}  // namespace

void record_decision(const Services& services, std::string_view plan_id, const landing::Proposal& proposal,
                     const landing::Accepted& accepted) {
  if (proposal.refused() || proposal.changes.empty()) return;
  const auto allowed = proposal.allowed();
  const auto taken = std::ranges::count_if(accepted, [&](std::size_t change) { return allowed.contains(change); });
  json::object fields{{"overruled", std::ssize(accepted) - taken}};
  if (!allowed.empty()) {
    fields["offered"] = std::ssize(allowed);
    fields["taken"] = taken;
  }
  note_edit(services, plan_id, fields);
}

Result<MeasureGroup> measures(const Services& services) {
  Bodies bodies;
  auto* records = STET_TRY(services.store.records());
  for (auto& record : STET_TRY(records->list({.kind = std::string(kEditRecord)}))) {
    bodies.push_back(std::move(record.body));
  }
  const Tally used = tally(bodies, "marksUsed");
  const Tally right = tally(bodies, "marksRight");
  using enum MeasureUnit;
  return MeasureGroup{"edit",
                      "Edits",
                      {{"requests", "Requests", Count, static_cast<double>(bodies.size())},
                       acceptance_of(bodies),
                       {"heldBack", "Changes held back", Count, tally(bodies, "heldBack").sum},
                       {"heldBackAccepted", "Held back, then accepted", Count, tally(bodies, "overruled").sum},
                       {"refused", "Refused", Count, tally(bodies, "refused").sum},
                       {"repairs", "Sent back to the model", Count, tally(bodies, "repairs").sum},
                       {"annotationsUsed", "Marks used", Count, used.sum},
                       {"annotationsSkipped", "Marks skipped", Count, used.count - used.sum},
                       {"fallbackRate", "Fallback rate", Share, tally(bodies, "fellBack").mean()},
                       {"confidenceAverage", "Mean confidence", Number, tally(bodies, "confidence").mean()},
                       {"correctAnnotations", "Marks accepted", Count, right.sum},
                       {"incorrectAnnotations", "Marks changed or dropped", Count, right.count - right.sum},
                       {"accuracyRate", "Mark accuracy", Share, right.mean()},
                       {"annotationLatency", "Mean time to mark", Milliseconds, tally(bodies, "triageMs").mean()},
                       {"annotationCost", "Cost of marks", Dollars, cost_of_step(bodies, "triage")}},
                      {{"arms", "With and without marks", {arm_row(bodies, true), arm_row(bodies, false)}}}};
}

}  // namespace stet::edit
