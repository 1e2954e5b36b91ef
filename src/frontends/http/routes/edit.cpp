// Edits: of a text in one step, or of a file by plan and generate.
#include "core/base/codec.h"
#include "frontends/http/routes/changes_json.h"
#include "frontends/http/routes/routes.h"
#include "frontends/shared/edit_json.h"
#include "frontends/shared/proposal_json.h"
#include "jobs/landing/landing.h"

namespace stet::http {
namespace {

constexpr std::string_view kPlanStep = "plan";

Result<edit::Request> read_edit_request(const Fields& body, std::string message) {
  edit::Request request{.message = std::move(message)};
  request.only = STET_TRY(body.texts("only"));
  request.keep = STET_TRY(body.texts("keep"));
  for (const Fields& turn : STET_TRY(body.objects("messages"))) {
    const std::string role = STET_TRY(turn.text("role"));
    if (role != "user" && role != "assistant") return turn.wrong("role", R"("user" or "assistant")");
    request.history.push_back({role == "user", STET_TRY(turn.text("content"))});
  }
  return request;
}

Result<Reply> post_edit(const Call& call) {
  edit::Request request = STET_TRY(read_edit_request(call.body, STET_TRY(call.body.words("userQuery"))));
  const std::string name = edit::name_for_language(STET_TRY(call.body.optional_text("language")));
  request.files.push_back({name, STET_TRY(call.body.text("editorState"))});
  const Run& run = call.start();
  const edit::Outcome outcome = STET_TRY(edit::plan_and_generate(call.services, std::move(request), run));
  const auto& proposal = outcome.proposal;
  if (proposal && proposal->refused()) return refusal_reply(*proposal);
  json::object all = frontend::outcome_json(
      outcome, proposal ? frontend::proposal_json(*proposal, proposal->allowed(), "") : json::object());
  json::object reply{{"code", outcome.text_after()},
                     {"clarifyingQuestions", all["questions"]},
                     {"annotations", all["marks"]},
                     {"usage", frontend::spend_json(run.budget->spent())}};
  for (const char* key : {"isActionable", "confidence", "usedFallback", "heldBack", "type", "answer", "diff"}) {
    reply[key] = all[key];
  }
  return Reply{std::move(reply)};
}

Result<Reply> post_plans(const Call& call) {
  edit::Request request = STET_TRY(read_edit_request(call.body, STET_TRY(call.body.text("message"))));
  request.files.push_back(STET_TRY(landing::read_visible(call.services, STET_TRY(call.body.words("path")))));
  request.on_disk = true;
  const Run& run = call.start();
  const edit::Plan plan = STET_TRY(edit::plan(call.services, std::move(request), run));
  json::object reply = frontend::plan_json(plan);
  reply["id"] = STET_TRY(landing::keep_step(call.services, kPlanStep, to_json(plan)));
  reply["usage"] = frontend::spend_json(run.budget->spent());
  return Reply{std::move(reply)};
}

Result<edit::MarkChoice> read_mark_choice(const Fields& mark) {
  const auto directive = fence::directive_named(STET_TRY(mark.text("directive")));
  if (!directive) return mark.wrong("directive", "MODIFY, DELETE, ADD, KEEP or REWRITE");
  edit::MarkChoice choice{.directive = *directive};
  choice.block = STET_TRY(mark.words("block"));
  choice.reason = STET_TRY(mark.optional_text("reason"));
  return choice;
}

Result<> settle_marks(const Call& call, edit::Plan& plan) {
  const auto option = STET_TRY(call.body.optional_count("option"));
  std::vector<edit::MarkChoice> choices;
  for (const Fields& mark : STET_TRY(call.body.objects("marks"))) choices.push_back(STET_TRY(read_mark_choice(mark)));
  if (option) STET_TRY(edit::choose_option(call.services, plan, *option));
  if (call.body.has("marks")) return edit::replace_marks(call.services, plan, choices);
  if (!option) edit::accept_marks(call.services, plan);
  return {};
}

Result<Reply> post_generate(const Call& call) {
  auto plan = from_json_leniently<edit::Plan>(STET_TRY(landing::kept_step(call.services, kPlanStep, call.ids[0])));
  STET_TRY(settle_marks(call, plan));
  const Run& run = call.start();
  edit::Outcome outcome = STET_TRY(edit::generate(call.services, std::move(plan), run));
  json::object reply{
      {"answer", outcome.answer}, {"proposal", nullptr}, {"usage", frontend::spend_json(run.budget->spent())}};
  if (outcome.proposal) {
    const std::string& message = outcome.plan.request.message;
    json::object offered = STET_TRY(offer_proposal(
        call.services, {"", *outcome.proposal, message.empty() ? "typed directives" : message, outcome.plan.id}));
    if (outcome.proposal->refused()) return refusal_reply(*outcome.proposal);
    reply["proposal"] = std::move(offered);
  }
  return Reply{std::move(reply)};
}

}  // namespace

std::vector<Route> edit_routes() {
  return {
      {"POST", "/api/edit", post_edit, Lane::Slow},
      {"POST", "/api/plans", post_plans, Lane::Slow},
      {"POST", "/api/plans/{id}/generate", post_generate, Lane::Slow},
  };
}

}  // namespace stet::http
