#include "frontends/cli/edit_steps.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/cli/plan_dialogue.h"
#include "frontends/cli/test_loop.h"
#include "infra/model/models.h"

namespace stet::cli {
namespace {

constexpr int kMostRoundsOfQuestions = 3;
constexpr std::size_t kEditSummaryBytes = 200;

Result<edit::Plan> plan_with_answers(const frontend::Invocation& invocation, edit::Request request, bool can_ask) {
  for (int round = 1;; ++round) {
    auto plan = STET_TRY(edit::plan(invocation.services, request, invocation.run));
    if (plan.actionable() || !can_ask || round > kMostRoundsOfQuestions) return plan;
    auto answered = ask_questions(invocation.console, plan);
    STET_TRY(invocation.run.check());
    if (!answered) return plan;
    request.message = std::move(*answered);
  }
}

void note_plan(const frontend::Invocation& invocation, const edit::Plan& plan, bool reviewed) {
  if (plan.builtin && !invocation.services.models.builtin_was_asked_for()) {
    invocation.console.note("No model is set: using builtin, which carries out literal requests.",
                            frontend::Style::Dim);
  }
  if (plan.options.empty() || reviewed) return;
  std::vector<std::string> labels;
  labels.reserve(plan.options.size());
  for (const auto& option : plan.options) labels.push_back(fmt::format("{}. {}", labels.size() + 1, option.label));
  invocation.run.notice(fmt::format("taking the first of these readings: {}", join(labels, "; ")));
}

Result<Settled> settle_edit(const frontend::Invocation& invocation, const edit::Outcome& outcome, Approval approval) {
  const auto& proposal = *outcome.proposal;
  if (proposal.refused() && proposal.refusals.front().code == patch::RefusalCode::NoEdits) {
    const std::string said = outcome.answer.empty() ? "" : fmt::format("It said: {}\n", shortened(outcome.answer, 600));
    return fail(ErrorKind::Reply, "the model's reply has no edit, so nothing was written",
                said + "Say more exactly what should change, or try a larger model.");
  }
  if (!invocation.json && !proposal.refused() && !outcome.answer.empty()) invocation.console.note(outcome.answer);
  auto settled = STET_TRY(settle(invocation, proposal, approval, summary_of(outcome.plan.request)));
  if (approval == Approval::Ask) {
    edit::record_decision(invocation.services, outcome.plan.id, settled.landed.proposal, settled.landed.accepted);
  }
  STET_TRY(test_and_repair(invocation, outcome.plan, approval, settled));
  for (const std::string& gap : outcome.unfinished) {
    invocation.run.warn("not finished: " + gap);
    settled.left_undone.push_back(gap);
  }
  if (!settled.left_undone.empty() && settled.exit == frontend::Exit::Done) settled.exit = frontend::Exit::NeedsUser;
  return settled;
}

/// For an outcome with no edit: an answer, which has been streamed, or questions.
Settled settle_words(const frontend::Invocation& invocation, const edit::Outcome& outcome) {
  if (outcome.plan.actionable()) {
    if (!invocation.json && !outcome.answer.ends_with('\n')) invocation.console.line();
    return {};
  }
  if (!invocation.json) {
    for (const auto& question : outcome.plan.questions) invocation.console.line(question);
    invocation.console.note("Nothing was written. Answer with `stet edit --continue -m ANSWER`.");
  }
  return {.exit = frontend::Exit::NeedsUser};
}

}  // namespace

Result<std::optional<edit::Outcome>> outcome_of(const frontend::Invocation& invocation, const edit::Request& request) {
  const bool is_reviewed = approval_for(invocation) == Approval::Ask;
  const bool can_ask = invocation.console.interactive() && !invocation.json;
  auto plan = STET_TRY(plan_with_answers(invocation, request, can_ask));
  note_plan(invocation, plan, is_reviewed);
  if (is_reviewed && !STET_TRY(review_marks(invocation, plan))) {
    STET_TRY(invocation.run.check());
    invocation.console.note("Nothing was written.");
    return std::nullopt;
  }
  return STET_TRY(edit::generate(invocation.services, std::move(plan), invocation.run));
}

Result<Settled> settle_outcome(const frontend::Invocation& invocation, const edit::Outcome& outcome,
                               Approval approval) {
  return outcome.proposal ? settle_edit(invocation, outcome, approval) : settle_words(invocation, outcome);
}

std::string summary_of(const edit::Request& request) {
  const std::string& message = request.message;
  return message.empty() ? "carry out directives" : shortened(message.substr(0, message.find('\n')), kEditSummaryBytes);
}

}  // namespace stet::cli
