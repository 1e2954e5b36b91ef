#include "jobs/edit/generate/generate.h"

#include <algorithm>

#include "core/base/strings.h"
#include "infra/model/models.h"
#include "jobs/edit/builtin/builtin.h"
#include "jobs/edit/generate/coverage.h"
#include "jobs/edit/generate/parts.h"
#include "jobs/edit/generate/proposing.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/selection.h"
#include "jobs/edit/stats/ledger.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

/// "Change X to Y" means each X in the selection.
Result<> keep_selected(std::vector<landing::PlacedEdit>& placed, const Source& source, Span selection) {
  const auto is_elsewhere = [&](const landing::PlacedEdit& edit) {
    const Span words = span_of(trim(edit.splice.span.in(source.text)), source.text);
    return edit.file != source.name || !selection.contains(words);
  };
  if (std::erase_if(placed, is_elsewhere) == 0 || !placed.empty()) return {};
  return fail(ErrorKind::Refused, "the text to change does not occur in the selection");
}

Result<Draft> draft_without_model(const Services& services, const Plan& plan, const Sources& sources) {
  landing::Intent intent = intent_for(plan);
  const auto deeds = STET_TRY(carry_out_literally(plan.request.message, sources, intent));
  if (const auto& selection = plan.request.selection)
    STET_TRY(keep_selected(intent.placed, sources.front(), *selection));
  Draft draft{.proposal = STET_TRY(propose_keeping_undone(services, plan, std::move(intent)))};
  draft.answer = account_of(deeds, *draft.proposal);
  for (const Source& source : sources) draft.shown[std::string(source.name)] = {source.all()};
  return draft;
}

Result<> account_for_coverage(const Services& services, const Sources& sources, const Shown& shown, Outcome& outcome,
                              const Run& run) {
  const std::string seen = partly_seen(sources, shown);
  const bool is_chosen =
      std::ranges::any_of(outcome.plan.marks, opens_by_hand) || renamed_in(outcome.plan.request.message);
  if (!seen.empty() && !is_chosen && outcome.plan.doubt.empty()) run.notice("the main model was shown " + seen);
  if (!outcome.proposal || outcome.proposal->refused()) return {};
  for (std::string& gap : STET_TRY(left_undone(services, outcome.plan, sources, shown, *outcome.proposal, run))) {
    outcome.unfinished.push_back(std::move(gap));
  }
  return {};
}

EditRecord outcome_note(const Outcome& outcome, const Spend& spend) {
  EditRecord fields{.generate = spend_note(spend)};
  if (const auto& proposal = outcome.proposal) {
    fields.changes = proposal->changes.size();
    fields.held_back = proposal->held_back().size();
    fields.refused = proposal->refused();
    fields.repairs = std::max<std::int64_t>(spend.calls - 1, 0);
  }
  return fields;
}

}  // namespace

std::string Outcome::text_after() const {
  if (plan.request.files.empty()) return {};
  const Snapshot& file = plan.request.files.front();
  if (!proposal || proposal->refused()) return file.text;
  for (auto& outcome : landing::outcomes_of(*proposal, proposal->allowed())) {
    if (outcome.before->name == file.name) return std::move(outcome.after.text);
  }
  return file.text;
}

Result<Outcome> generate(const Services& services, Plan plan, const Run& run) {
  Outcome outcome{std::move(plan)};
  const Plan& planned = outcome.plan;
  if (!planned.actionable()) return outcome;
  if (planned.request.files.empty()) return fail(ErrorKind::Usage, "the plan has no file", "Plan the edit again.");
  const Sources sources = sources_of(planned.request.files);
  const bool only_deletions = is_blank(planned.request.message) && std::ranges::none_of(planned.marks, needs_writing);
  Draft draft =
      STET_TRY(services.models.main() == nullptr || only_deletions ? draft_without_model(services, planned, sources)
                                                                   : work_through(services, planned, sources, run));
  if (!draft.question.empty()) outcome.plan.questions = {draft.question};
  outcome.answer = std::move(draft.answer);
  outcome.proposal = std::move(draft.proposal);
  outcome.replies = std::move(draft.replies);
  outcome.unfinished = std::move(draft.unfinished);
  outcome.looked_at = planned.looked_at;
  for (std::string& label : tell_of_lookups(draft.lookups, "main model", run))
    outcome.looked_at.push_back(std::move(label));
  STET_TRY(account_for_coverage(services, sources, draft.shown, outcome, run));
  note_edit(services, planned.id, outcome_note(outcome, draft.spend));
  if (outcome.proposal) confine_to_selection(*outcome.proposal, planned.request);
  return outcome;
}

Result<Outcome> plan_and_generate(const Services& services, Request request, const Run& run) {
  return generate(services, STET_TRY(plan(services, std::move(request), run)), run);
}

}  // namespace stet::edit
