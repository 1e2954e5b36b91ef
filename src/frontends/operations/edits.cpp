#include "frontends/operations/edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/lines.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/proposals.h"
#include "frontends/operations/usage.h"

namespace stet::operations {
namespace {

constexpr std::string_view kPlanStep = "plan";

struct Conversation : Fenced {
  std::vector<Message> messages;
  static constexpr auto kFields = notes_after<Fenced>({{"messages", "The conversation so far, oldest first."}});

  [[nodiscard]] edit::Request asking(std::string message, std::vector<Snapshot> files) const {
    const auto turn_of = [](const Message& one) { return edit::Turn{one.role == Message::Role::User, one.content}; };
    return {.message = std::move(message),
            .files = std::move(files),
            .only = only,
            .keep = keep,
            .history = list_of(messages, turn_of)};
  }
};
BOOST_DESCRIBE_STRUCT(Conversation, (Fenced), (messages))

struct EditRequest : Conversation {
  std::string user_query;
  std::string editor_state;
  std::string language;
  static constexpr auto kFields = notes_after<Conversation>({
      required("user_query"),
      required("editor_state"),
      {"language", "By default, Strudel."},
  });
};
BOOST_DESCRIBE_STRUCT(EditRequest, (Conversation), (user_query, editor_state, language))

struct Edited {
  std::string code;
  bool is_actionable = false;
  std::vector<std::string> clarifying_questions;
  std::vector<Mark> annotations;
  std::optional<double> confidence;
  bool used_fallback = false;
  std::vector<HeldBackChange> held_back;
  edit::RequestType type = edit::RequestType::Modify;
  std::optional<std::string> answer;
  std::string diff;
  Usage usage;
  std::vector<std::string> unfinished;
};
BOOST_DESCRIBE_STRUCT(Edited, (),
                      (code, is_actionable, clarifying_questions, annotations, confidence, used_fallback, held_back,
                       type, answer, diff, usage, unfinished))

Outcome<Edited> edit_text(const EditRequest& request, const Call& call) {
  STET_TRY(call.require_words("userQuery", request.user_query));
  edit::Request asked =
      request.asking(request.user_query, {Snapshot{edit::name_for_language(request.language), request.editor_state}});
  const Run& run = call.start();
  const edit::Outcome outcome = STET_TRY(edit::plan_and_generate(call.services, std::move(asked), run));
  const auto& proposal = outcome.proposal;
  if (proposal && proposal->refused()) return std::unexpected(Failure(proposal->refusals));
  const PlanReport plan = report_of(outcome.plan);
  const ProposalReport changes = proposal ? report_of(*proposal, proposal->allowed()) : ProposalReport();
  return Edited{.code = outcome.text_after(),
                .is_actionable = plan.is_actionable,
                .clarifying_questions = plan.questions,
                .annotations = plan.marks,
                .confidence = plan.confidence,
                .used_fallback = plan.used_fallback,
                .held_back = changes.held_back,
                .type = plan.type,
                .answer = unless_empty(outcome.answer),
                .diff = changes.diff,
                .usage = usage_of(run.budget->spent()),
                .unfinished = outcome.unfinished};
}

struct PlanRequest : Conversation {
  std::string path;
  std::vector<std::string> paths;
  std::string message;
  static constexpr auto kFields = notes_after<Conversation>({
      {"path", "A file that exists. With neither this nor `paths`, Stet finds the files."},
      {"paths", "More files, which may be new, or folders and globs."},
      required("message"),
  });
};
BOOST_DESCRIBE_STRUCT(PlanRequest, (Conversation), (path, paths, message))

struct Plan : PlanReport {
  std::string id;
  Usage usage;
};
BOOST_DESCRIBE_STRUCT(Plan, (PlanReport), (id, usage))

Outcome<Plan> plan_edit(const PlanRequest& request, const Call& call) {
  edit::Request asked = request.asking(request.message, {});
  asked.on_disk = asked.hides_dotfiles = true;
  if (!request.path.empty()) asked.files.push_back(STET_TRY(landing::read_visible(call.services, request.path)));
  for (const std::string& path : request.paths) {
    STET_TRY(edit::add_argument(call.services, STET_TRY(landing::visible_name(call.services, path)), asked));
  }
  const Run& run = call.start();
  const edit::Plan plan = STET_TRY(edit::plan(call.services, std::move(asked), run));
  for (const Snapshot& file : plan.request.files) STET_TRY(landing::visible_name(call.services, file.name));
  std::string id = STET_TRY(landing::keep_step(call.services, kPlanStep, to_json(plan)));
  return Plan{report_of(plan), std::move(id), usage_of(run.budget->spent())};
}

struct Generated {
  std::string answer;
  std::optional<Proposal> proposal;
  Usage usage;
  std::vector<std::string> questions;
  std::vector<std::string> unfinished;
  std::vector<std::string> looked_at;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"questions", "What the model asks in place of an edit."},
      {"unfinished", "What of the request the proposal does not cover."},
  });
};
BOOST_DESCRIBE_STRUCT(Generated, (), (answer, proposal, usage, questions, unfinished, looked_at))

Outcome<Generated> generate_changes(const MarkVerdict& verdict, const Call& call) {
  auto plan = from_json_leniently<edit::Plan>(STET_TRY(landing::kept_step(call.services, kPlanStep, call.id)));
  STET_TRY(settle_marks(verdict, plan, call));
  const Run& run = call.start();
  const edit::Outcome outcome = STET_TRY(edit::generate(call.services, std::move(plan), run));
  Generated generated{.answer = outcome.answer,
                      .usage = usage_of(run.budget->spent()),
                      .questions = outcome.plan.questions,
                      .unfinished = outcome.unfinished,
                      .looked_at = outcome.looked_at};
  if (!outcome.proposal) return generated;
  const std::string& message = outcome.plan.request.message;
  generated.proposal = STET_TRY(offer_proposal(
      call.services, {"", *outcome.proposal, message.empty() ? "typed directives" : message, outcome.plan.id}));
  if (outcome.proposal->refused()) return std::unexpected(Failure(outcome.proposal->refusals));
  return generated;
}

}  // namespace

const Operation kEdit = declare<edit_text>("edit", Effect::Consults, "Edit a text by request, in one step");
const Operation kPlan =
    declare<plan_edit>("plan", Effect::Consults, "Triage a request on a file, and mark where it may change");
const Operation kGenerate =
    declare<generate_changes>("generate", Effect::Consults, "Generate a plan's changes, or its answer");

Result<> settle_marks(const MarkVerdict& verdict, edit::Plan& plan, const Call& call) {
  std::vector<edit::MarkChoice> choices;
  for (const ChosenMark& mark : verdict.marks.value_or(std::vector<ChosenMark>())) {
    const std::string key = fmt::format("marks[{}]", choices.size());
    const auto directive = fence::directive_named(mark.directive);
    if (!directive) return call.wrong(key + ".directive", "MODIFY, DELETE, ADD, KEEP or REWRITE");
    STET_TRY(call.require_words(key + ".block", mark.block));
    choices.push_back({.directive = *directive, .file = mark.file, .block = mark.block, .reason = mark.reason});
  }
  if (verdict.option) STET_TRY(edit::choose_option(call.services, plan, *verdict.option));
  if (verdict.marks) return edit::replace_marks(call.services, plan, choices);
  if (!verdict.option) edit::accept_marks(call.services, plan);
  return {};
}

std::vector<Mark> marks_of(const std::vector<fence::Mark>& marks, const std::vector<Snapshot>& files) {
  return list_of(marks, [&](const fence::Mark& mark) {
    const auto file = std::ranges::find(files, mark.file, &Snapshot::name);
    const LineRange lines = LineIndex(file == files.end() ? std::string_view() : file->text).lines_of(mark.span);
    return Mark{.directive = std::string(name_of(mark.directive)),
                .source = mark.source,
                .file = mark.file,
                .start_line = lines.first,
                .end_line = lines.last,
                .target = mark.target,
                .reason = mark.reason};
  });
}

PlanReport report_of(const edit::Plan& plan) {
  const auto& files = plan.request.files;
  const auto option_of = [&](const edit::Reading& one) { return PlanOption{one.label, marks_of(one.marks, files)}; };
  return {.type = plan.type,
          .is_actionable = plan.actionable(),
          .questions = plan.questions,
          .files = list_of(files, [](const Snapshot& file) { return file.name; }),
          .marks = marks_of(plan.marks, files),
          .options = list_of(plan.options, option_of),
          .confidence = plan.confidence ? std::optional(*plan.confidence / 10.0) : std::nullopt,
          .used_fallback = plan.used_fallback(),
          .fallback_reason = plan.used_fallback() ? std::optional(plan.fallback) : std::nullopt,
          .looked_at = plan.looked_at};
}

}  // namespace stet::operations
