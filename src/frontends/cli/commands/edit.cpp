#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "frontends/cli/plan_dialogue.h"
#include "frontends/cli/preview.h"
#include "frontends/operations/edits.h"
#include "frontends/operations/usage.h"
#include "infra/model/models.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
#include "jobs/edit/edit.h"

namespace stet::cli {
namespace {

constexpr int kMostRoundsOfQuestions = 3;
constexpr std::size_t kEditSummaryBytes = 200;

Result<edit::Request> edit_request(const frontend::Invocation& invocation) {
  const auto& arguments = invocation.arguments;
  const auto& workspace = invocation.services.workspace;
  edit::Request request{.message = arguments.text("--message"),
                        .only = arguments.all("--only"),
                        .keep = arguments.all("--keep"),
                        .on_disk = true,
                        .require_fence = arguments.has("--require-fence")};
  if (request.message == "-") request.message = trim(STET_TRY(read_text("-", limits::kMessageBytes)));
  if (arguments.has("--no-marks")) request.annotate = false;
  std::vector<std::string> names;
  for (const auto& path : arguments.all("FILE")) names.push_back(workspace.name_of_typed(path));
  if (arguments.has("--continue")) {
    auto earlier = STET_TRY(edit::last_conversation(invocation.services));
    request.history = std::move(earlier.turns);
    if (names.empty()) names = std::move(earlier.files);
  }
  for (const auto& name : names) {
    if (std::ranges::count(request.files, name, &Snapshot::name) == 0) {
      request.files.push_back(STET_TRY(workspace.snapshot(name)));
    }
  }
  for (const auto& path : arguments.all("--context")) request.context.push_back(STET_TRY(workspace.read_typed(path)));
  return request;
}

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
  const std::string& message = outcome.plan.request.message;
  const std::string summary =
      message.empty() ? "carry out directives" : shortened(message.substr(0, message.find('\n')), kEditSummaryBytes);
  auto settled = STET_TRY(settle(invocation, proposal, approval, summary));
  if (approval == Approval::Ask) {
    edit::record_decision(invocation.services, outcome.plan.id, settled.landed.proposal, settled.landed.accepted);
  }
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

/// The plan, with what became of its proposal laid over it. `files` are those that change.
json::object edit_result_json(const edit::Outcome& outcome, const json::object& settled, const Spend& spend) {
  json::object result = operations::to_json_object(operations::report_of(outcome.plan));
  result["changeId"] = nullptr;
  result["files"] = json::array();
  result["heldBack"] = json::array();
  result["diff"] = "";
  result["answer"] = to_json(operations::unless_empty(outcome.answer));
  result["usage"] = to_json(operations::usage_of(spend));
  for (const auto& member : settled) result[member.key()] = member.value();
  return result;
}

Result<frontend::Exit> run_edit(const frontend::Invocation& invocation) {
  const Approval approval = approval_for(invocation);
  const bool can_ask = invocation.console.interactive() && !invocation.json;
  auto plan = STET_TRY(plan_with_answers(invocation, STET_TRY(edit_request(invocation)), can_ask));
  note_plan(invocation, plan, approval == Approval::Ask);
  if (approval == Approval::Ask && !STET_TRY(review_marks(invocation, plan))) {
    STET_TRY(invocation.run.check());
    invocation.console.note("Nothing was written.");
    return frontend::Exit::Done;
  }

  Run run = invocation.run;
  run.sink = [&](const Event& event) {
    if (!invocation.json || event.kind != Event::Kind::Text) invocation.run.emit(event);
  };
  const auto outcome = STET_TRY(edit::generate(invocation.services, std::move(plan), run));
  Settled settled =
      outcome.proposal ? STET_TRY(settle_edit(invocation, outcome, approval)) : settle_words(invocation, outcome);
  edit::remember_exchange(invocation.services, outcome, !settled.landed.change_id.empty());
  if (invocation.json) invocation.console.json(edit_result_json(outcome, settled.json, run.budget->spent()));
  return settled.exit;
}

}  // namespace

frontend::Command edit_command() {
  return {
      .name = "edit",
      .summary = "Change files as a request or their directive comments ask, inside a fence",
      .options = {{"FILE", "", "The files to change; a missing one is created. With none, search proposes some", true},
                  {"-m,--message", "REQUEST", "What to change, or a question; - reads standard input"},
                  {"--only", "BLOCK", "Allow changes only here: a heading, a symbol, a block id or lines such as 10-24",
                   true},
                  {"--keep", "BLOCK", "Allow no change here", true},
                  {"-y,--yes", "", "Write what is inside the fence without asking"},
                  {"--dry-run", "", "Show the diff, and write nothing"},
                  {"--context", "FILE", "A file that the model may read but not change", true},
                  {"-c,--continue", "", "Go on from the last edit: its conversation and, unless named, its files"},
                  {"--require-fence", "", "Stop, rather than edit with the whole file open"},
                  {"--no-marks", "", "Skip triage and the model's marks"}},
      .run = run_edit,
      .calls_models = true,
      .examples =
          "stet edit design.md -m \"Change Redis to Memcached in the Redis Cache section\"\n"
          "stet edit cache.py -m \"evict the oldest entry when full\" --only Cache.put\n"
          "stet edit --continue -m \"now log each eviction\"\n"
          "stet edit cache.py    # carries out its `# MODIFY THIS: ...` comments"};
}

}  // namespace stet::cli
