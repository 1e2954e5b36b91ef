#include "jobs/edit/generate/generate.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/reply/reply.h"
#include "core/reply/tool_calls.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "jobs/edit/builtin/builtin.h"
#include "jobs/edit/generate/answer_stream.h"
#include "jobs/edit/generate/brief.h"
#include "jobs/edit/generate/echo.h"
#include "jobs/edit/generate/loss_guard.h"
#include "jobs/edit/generate/near_misses.h"
#include "jobs/edit/generate/whole_text.h"
#include "jobs/edit/generate/written_edits.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/stats/ledger.h"
#include "jobs/edit/view.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

using landing::Intent;
using landing::Proposal;

constexpr std::size_t kMostRepairs = 2;
constexpr std::size_t kEchoedReplyBytes = 8000;

bool needs_writing(const fence::Mark& mark) {
  return is_typed_order(mark) && mark.directive != fence::Directive::Delete;
}

Intent intent_for(const Plan& plan) {
  Intent intent{.marks = plan.marks, .carry_out_directives = true};
  for (const auto& file : plan.request.files) intent.files.push_back(file.name);
  for (const auto& file : plan.request.context) {
    if (std::ranges::count(intent.files, file.name) == 0) intent.locked.push_back("/" + file.name);
  }
  if (intent.files.size() == 1) intent.default_file = intent.files.front();
  return intent;
}

patch::Reader reader_for(const Services& services, const Plan& plan) {
  const auto& files = plan.request.files;
  return plan.request.on_disk ? landing::workspace_reader(services, files) : landing::snapshot_reader(files);
}

Result<Proposal> propose_for(const Services& services, const Plan& plan, Intent intent) {
  return landing::propose(services, std::move(intent), reader_for(services, plan));
}

Proposal refused_as(const Plan& plan, patch::RefusalCode code, std::string message, std::string hint) {
  return {.intent = intent_for(plan),
          .bases = plan.request.files,
          .refusals = {{.code = code, .message = std::move(message), .hint = std::move(hint)}}};
}

/// Whether the allowed changes do more to the directive's block than take the directive out.
bool is_carried_out(const fence::Mark& mark, const Proposal& proposal) {
  for (const auto& outcome : landing::outcomes_of(proposal, proposal.allowed())) {
    if (outcome.before->name != mark.file) continue;
    const std::string_view text = outcome.before->text;
    const ChangeSet uncommented(Splice{mark.comment, {}});
    const Span block = with_blank_lines(text, mark.span);
    const Span after{outcome.changes.map(block.begin, Side::Before), outcome.changes.map(block.end, Side::After)};
    return trim(after.in(outcome.after.text)) != trim(uncommented.map(block).in(uncommented.apply(text)));
  }
  return false;
}

/// A directive that the edits pass over keeps its comment, so that the user's wish is not lost.
Result<Proposal> propose_keeping_undone(const Services& services, const Plan& plan, Intent intent) {
  auto proposal = STET_TRY(propose_for(services, plan, intent));
  if (proposal.refused()) return proposal;
  const auto undone = std::erase_if(
      intent.marks, [&](const auto& mark) { return needs_writing(mark) && !is_carried_out(mark, proposal); });
  if (undone == 0) return proposal;
  if (std::ranges::none_of(intent.marks, is_typed_order)) {
    return refused_as(plan, patch::RefusalCode::DirectiveUndone,
                      "the edits change nothing where a directive asks for it",
                      "Change the block below each directive comment.");
  }
  proposal = STET_TRY(propose_for(services, plan, std::move(intent)));
  proposal.notices.push_back(fmt::format("left in place, since not carried out: {}", counted(undone, "directive")));
  return proposal;
}

bool has_only_section_tools(const std::vector<patch::Edit>& edits) {
  return !edits.empty() && std::ranges::all_of(edits, [](const patch::Edit& edit) {
    return std::holds_alternative<patch::SectionTool>(edit.action);
  });
}

/// One conversation with the main model, from the brief through its repairs.
class Generation {
 public:
  Generation(const Services& services, const Sources& sources, Outcome& outcome, const Run& run)
      : services_(services),
        sources_(sources),
        outcome_(outcome),
        run_(run),
        form_(reply_form_for(outcome.plan, sources)) {}

  Result<> answer() {
    outcome_.answer = secrets_.unmask(STET_TRY(ask()).text);
    outcome_.replies.push_back(outcome_.answer);
    if (is_blank(outcome_.answer)) return fail(ErrorKind::Reply, "the model's answer is empty", "Ask again.");
    return {};
  }

  Result<> edit() {
    const std::size_t most_repairs = std::min(services_.config.edit.max_repairs, kMostRepairs);
    for (std::size_t repairs = 0;; ++repairs) {
      run_.progress("generate", repairs == 0 ? "Writing the change" : "Correcting a refused change");
      const auto reply = STET_TRY(ask());
      const WrittenEdits written = edits_in(reply, secrets_);
      outcome_.replies.push_back(secrets_.unmask(written.transcript));
      outcome_.proposal = STET_TRY(judge(written));
      outcome_.answer = explanation_in(reply);
      if (!outcome_.proposal->refused() || repairs == most_repairs) return {};
      STET_TRY(send_back(written.transcript, repairs + 1 == most_repairs));
    }
  }

  [[nodiscard]] const Spend& spend() const { return spend_; }

 private:
  Result<model::Reply> ask() {
    AnswerStream stream(secrets_, run_);
    const auto build = [&](std::size_t budget) -> Result<model::Request> {
      auto brief = STET_TRY(write_brief(services_, outcome_.plan, sources_, form_, budget, secrets_, run_));
      if (!brief.cuts.empty() && brief.cuts != cuts_) run_.notice(brief.cuts);
      cuts_ = std::move(brief.cuts);
      unseen_ = std::move(brief.unseen);
      prompt_ = brief.request.messages.front().text;
      brief.request.messages.insert(brief.request.messages.end(), repairs_.begin(), repairs_.end());
      if (form_ == ReplyForm::Answer) brief.request.on_text = [&](std::string_view text) { stream.add(text); };
      return std::move(brief.request);
    };
    auto reply =
        STET_TRY(model::ask_shrinking(*services_.models.main(), services_.config.edit.max_context_tokens, build, run_));
    stream.finish();
    add_usage(spend_, reply.usage);
    return reply;
  }

  Result<Proposal> judge(const WrittenEdits& written) const {
    const Plan& plan = outcome_.plan;
    if (is_blank(written.transcript)) {
      return refused_as(plan, patch::RefusalCode::NoEdits, "the reply is empty", "Answer with the edits.");
    }
    auto unmasked = secrets_.unmask_for_writing(written.transcript);
    if (!unmasked) {
      return refused_as(plan, patch::RefusalCode::MaskedSecret, unmasked.error().message,
                        "Copy each masked word exactly, or leave its line alone.");
    }
    return written.calls.empty() ? judge_text(*std::move(unmasked)) : judge_calls(written.calls, written.words);
  }

  Result<Proposal> judge_text(std::string text) const {
    Intent intent = intent_for(outcome_.plan);
    const auto is_file = [&](std::string_view name) { return std::ranges::count(intent.files, name) > 0; };
    const auto parsed = reply::parse_reply(text, intent.default_file, is_file);
    intent.reply = std::move(text);
    return propose_guarded(std::move(intent), parsed);
  }

  Result<Proposal> judge_calls(std::vector<reply::ToolCall> calls, std::string_view words) const {
    if (form_ == ReplyForm::Sections) aim_at_open_section(calls, outcome_.plan, sources_.front());
    Intent intent = intent_for(outcome_.plan);
    const patch::Reader read = reader_for(services_, outcome_.plan);
    const auto is_file = [&](std::string_view name) {
      const auto file = read(name);
      return file && file->exists;
    };
    const auto parsed = reply::read_tool_calls(calls, secrets_.unmask(words), intent.default_file, is_file);
    if (parsed.fault) {
      return Proposal{.intent = std::move(intent),
                      .refusals = {*parsed.fault},
                      .explanation = parsed.explanation,
                      .edit_count = parsed.edits.size()};
    }
    if (parsed.edits.empty()) {
      return refused_as(outcome_.plan, patch::RefusalCode::NoEdits, "the tool calls hold no edit",
                        "Give each tool the arguments that it asks for.");
    }
    intent.edits = parsed.edits;
    intent.explanation = parsed.explanation;
    return propose_guarded(std::move(intent), parsed);
  }

  /// `parsed` is what the intent's reply or edits say.
  Result<Proposal> propose_guarded(Intent intent, const reply::ParsedReply& parsed) const {
    const Plan& plan = outcome_.plan;
    const bool saw_one_file = sources_.size() == 1 && unseen_.empty();
    if (auto whole = saw_one_file ? declared_whole(parsed, plan, sources_.front()) : std::nullopt) {
      intent = intent_for(plan);
      intent.edits.push_back(*std::move(whole));
    }
    // Section tools name their target. Any other reply could drop what the model never saw, merely by leaving it out.
    if (!unseen_.empty() && !has_only_section_tools(parsed.edits)) {
      intent.marks.insert(intent.marks.end(), unseen_.begin(), unseen_.end());
    }
    auto proposal = STET_TRY(propose_keeping_undone(services_, plan, std::move(intent)));
    refuse_echoes(secrets_.unmask(prompt_), plan, proposal);
    hold_back_sweeping_loss(plan, sources_, proposal);
    return proposal;
  }

  [[nodiscard]] std::string explanation_in(const model::Reply& reply) const {
    const Proposal& proposal = *outcome_.proposal;
    if (!proposal.explanation.empty()) return proposal.explanation;
    const bool only_words = !reply.tool_calls.empty() ||
                            (proposal.refused() && proposal.refusals.front().code == patch::RefusalCode::NoEdits);
    return only_words ? secrets_.unmask(trim(reply.text)) : "";
  }

  Result<> send_back(const std::string& edits, bool last_try) {
    auto& main = *services_.models.main();
    const std::size_t room =
        model::prompt_budget(main, services_.config.edit.max_context_tokens) * kBytesPerToken * 3 / 4;
    const bool falls_back = last_try && form_ == ReplyForm::Sections && sources_.front().text.size() <= room;
    if (falls_back) form_ = ReplyForm::Whole;
    const json::object data{{"Refusal", patch::explain(outcome_.proposal->refusals)}, {"Whole", falls_back}};
    const auto text = STET_TRY(model::render_prompt(services_.config, "edit/repair", data, main.info()));
    repairs_.push_back(model::assistant_message(is_blank(edits) ? "(nothing)" : shortened(edits, kEchoedReplyBytes)));
    repairs_.push_back(model::user_message(secrets_.mask(text)));
    return {};
  }

  const Services& services_;
  const Sources& sources_;
  Outcome& outcome_;
  const Run& run_;
  ReplyForm form_;
  SecretMask secrets_;
  std::vector<model::Message> repairs_;
  std::vector<fence::Mark> unseen_;
  std::string prompt_;
  std::string cuts_;
  Spend spend_;
};

Result<> generate_without_model(const Services& services, const Sources& sources, Outcome& outcome) {
  Intent intent = intent_for(outcome.plan);
  const auto deeds = STET_TRY(carry_out_literally(outcome.plan.request.message, sources, intent));
  outcome.proposal = STET_TRY(propose_keeping_undone(services, outcome.plan, std::move(intent)));
  outcome.answer = account_of(deeds, *outcome.proposal);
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
  Spend spend;
  if (services.models.main() == nullptr || only_deletions) {
    STET_TRY(generate_without_model(services, sources, outcome));
  } else {
    Generation generation(services, sources, outcome, run);
    STET_TRY(planned.type == RequestType::Question ? generation.answer() : generation.edit());
    spend = generation.spend();
  }
  note_edit(services, planned.id, outcome_note(outcome, spend));
  return outcome;
}

Result<Outcome> plan_and_generate(const Services& services, Request request, const Run& run) {
  return generate(services, STET_TRY(plan(services, std::move(request), run)), run);
}

}  // namespace stet::edit
