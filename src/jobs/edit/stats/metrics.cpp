#include "jobs/edit/stats/metrics.h"

#include <algorithm>

#include "jobs/edit/stats/ledger.h"
#include "jobs/edit/stats/tally.h"

namespace stet::edit {
namespace {

Measure acceptance_of(const std::vector<EditRecord>& edits) {
  return {"acceptance", "Changes accepted", MeasureUnit::Share,
          ratio_of(tally(edits, &EditRecord::taken).sum, tally(edits, &EditRecord::offered).sum)};
}

MeasureRow arm_row(std::vector<EditRecord> edits, Arm arm) {
  std::erase_if(edits, [&](const EditRecord& edit) { return edit.arm != arm || !edit.changes; });
  const auto count = static_cast<double>(edits.size());
  const auto [triage_tokens, triage_cost] = total_spend(edits, &EditRecord::triage);
  const auto [main_tokens, main_cost] = total_spend(edits, &EditRecord::generate);
  const auto tokens = static_cast<double>(triage_tokens + main_tokens);
  return {label_of(arm),
          {{"edits", "Edits", MeasureUnit::Count, count},
           acceptance_of(edits),
           {"heldBack", "Held back", MeasureUnit::Count, tally(edits, &EditRecord::held_back).sum},
           {"refusalRate", "Refused", MeasureUnit::Share, tally(edits, &EditRecord::refused).mean()},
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
  EditRecord fields{.overruled = std::ssize(accepted) - taken};
  if (!allowed.empty()) {
    fields.offered = std::ssize(allowed);
    fields.taken = taken;
  }
  note_edit(services, plan_id, fields);
}

Result<MeasureGroup> measures(const Services& services) {
  const auto edits = STET_TRY(all_edits(services));
  const Tally used = tally(edits, &EditRecord::marks_used);
  const Tally right = tally(edits, &EditRecord::marks_right);
  using enum MeasureUnit;
  return MeasureGroup{
      "edit",
      "Edits",
      {{"requests", "Requests", Count, static_cast<double>(edits.size())},
       acceptance_of(edits),
       {"heldBack", "Changes held back", Count, tally(edits, &EditRecord::held_back).sum},
       {"heldBackAccepted", "Held back, then accepted", Count, tally(edits, &EditRecord::overruled).sum},
       {"refused", "Refused", Count, tally(edits, &EditRecord::refused).sum},
       {"repairs", "Sent back to the model", Count, tally(edits, &EditRecord::repairs).sum},
       {"annotationsUsed", "Marks used", Count, used.sum},
       {"annotationsSkipped", "Marks skipped", Count, used.count - used.sum},
       {"fallbackRate", "Fallback rate", Share, tally(edits, &EditRecord::fell_back).mean()},
       {"confidenceAverage", "Mean confidence", Number, tally(edits, &EditRecord::confidence).mean()},
       {"correctAnnotations", "Marks accepted", Count, right.sum},
       {"incorrectAnnotations", "Marks changed or dropped", Count, right.count - right.sum},
       {"accuracyRate", "Mark accuracy", Share, right.mean()},
       {"annotationLatency", "Mean time to mark", Milliseconds, tally(edits, &EditRecord::triage_ms).mean()},
       {"annotationCost", "Cost of marks", Dollars, total_spend(edits, &EditRecord::triage).cost}},
      {{"arms", "With and without marks", {arm_row(edits, Arm::Marks), arm_row(edits, Arm::Plain)}}}};
}

}  // namespace stet::edit
