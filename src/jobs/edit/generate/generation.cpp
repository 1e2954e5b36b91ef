#include "jobs/edit/generate/generation.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/reply/reply.h"
#include "core/reply/tool_calls.h"
#include "infra/config/config.h"
#include "infra/context/lookup_loop.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "jobs/edit/generate/answer_stream.h"
#include "jobs/edit/generate/echo.h"
#include "jobs/edit/generate/loss_guard.h"
#include "jobs/edit/generate/near_misses.h"
#include "jobs/edit/generate/proposing.h"
#include "jobs/edit/generate/remarks.h"
#include "jobs/edit/generate/whole_text.h"
#include "jobs/edit/generate/written_edits.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

using landing::Intent;
using landing::Proposal;

constexpr std::size_t kMostRepairs = 2;
constexpr std::size_t kEchoedReplyBytes = 8000;

class Generation {
 public:
  Generation(const Services& services, const Assignment& assignment, const std::optional<context::Tree>& tree,
             const Run& run)
      : services_(services),
        assignment_(assignment),
        plan_(assignment.plan),
        sources_(assignment.sources),
        run_(run),
        form_(assignment.reply_form()),
        model_(*services.models.main(), tree.value_or(context::Tree::of_snapshots({})), secrets_, "generate",
               tree ? context::LookupLimits() : context::LookupLimits{.rounds = 0}) {}

  Result<Draft> draft() && {
    STET_TRY(form_ == ReplyForm::Answer ? answer() : edit());
    draft_.lookups = model_.lookups();
    return std::move(draft_);
  }

 private:
  Result<> answer() {
    draft_.answer = secrets_.unmask(STET_TRY(ask()).text);
    draft_.replies.push_back(draft_.answer);
    if (is_blank(draft_.answer)) return fail(ErrorKind::Reply, "the model's answer is empty", "Ask again.");
    return {};
  }

  Result<> edit() {
    const std::size_t most_repairs = std::min(services_.config.edit.max_repairs, kMostRepairs);
    for (std::size_t repairs = 0;; ++repairs) {
      if (!assignment_.is_part)
        run_.progress("generate", repairs == 0 ? "Writing the change" : "Correcting a refused change");
      const auto reply = STET_TRY(ask());
      const WrittenEdits written = edits_in(reply, secrets_);
      draft_.replies.push_back(secrets_.unmask(written.transcript));
      if (const Remark remark = remark_of(reply); remark.kind != Remark::Kind::Other) return take(remark);
      draft_.proposal = STET_TRY(judge(written));
      draft_.answer = explanation_in(reply);
      if (!draft_.proposal->refused() || repairs == most_repairs) break;
      STET_TRY(send_back(written.transcript, repairs + 1 == most_repairs));
    }
    if (const std::string gap = admitted_gap(draft_.answer); !gap.empty())
      draft_.unfinished.push_back("the model says: " + gap);
    return {};
  }

  /// Words that repeat a line of a file are a copy of it without a fence, however they end.
  [[nodiscard]] Remark remark_of(const model::Reply& reply) const {
    const std::string words = secrets_.unmask(reply.text);
    const reply::ParsedReply parsed = parse(words);
    const auto is_copied = [&](std::string_view line) {
      return line.contains(' ') &&
             std::ranges::any_of(sources_, [&](const Source& source) { return source.text.contains(line); });
    };
    const bool is_edit = !reply.tool_calls.empty() || !parsed.edits.empty() || parsed.fault ||
                         std::ranges::any_of(patch::wordy_lines(words), is_copied);
    return is_edit ? Remark() : remark_in(words);
  }

  Result<> take(const Remark& remark) {
    draft_.proposal.reset();
    draft_.answer = remark.text;
    if (remark.kind == Remark::Kind::Question) {
      draft_.question = remark.text;
    } else {
      draft_.proposal = STET_TRY(propose_no_edit(services_, plan_));
    }
    return {};
  }

  Result<model::Reply> ask() {
    AnswerStream stream(secrets_, run_);
    const auto build = [&](std::size_t budget) -> Result<model::Request> {
      auto brief = STET_TRY(write_brief(services_, assignment_, form_, budget, secrets_, run_));
      if (!brief.cuts.empty() && brief.cuts != cuts_) run_.notice(brief.cuts);
      cuts_ = std::move(brief.cuts);
      draft_.shown = std::move(brief.shown);
      prompt_ = brief.request.messages.front().text;
      brief.request.messages.insert(brief.request.messages.end(), repairs_.begin(), repairs_.end());
      if (form_ == ReplyForm::Answer) brief.request.on_text = [&](std::string_view text) { stream.add(text); };
      return std::move(brief.request);
    };
    auto reply = STET_TRY(model::ask_shrinking(model_, services_.config.edit.max_context_tokens, build, run_));
    stream.finish();
    add_usage(draft_.spend, reply.usage);
    return reply;
  }

  Result<Proposal> judge(const WrittenEdits& written) const {
    if (is_blank(written.transcript)) {
      return refused_as(plan_, patch::RefusalCode::NoEdits, "the reply is empty", "Answer with the edits.");
    }
    const auto unmasked = secrets_.unmask_for_writing(written.transcript);
    if (!unmasked) {
      return refused_as(plan_, patch::RefusalCode::MaskedSecret, unmasked.error().message,
                        "Copy each masked word exactly, or leave its line alone.");
    }
    return written.calls.empty() ? judge_text(*unmasked) : judge_calls(written.calls, written.words);
  }

  [[nodiscard]] reply::ParsedReply parse(std::string_view text) const {
    const Intent intent = intent_for(plan_);
    const auto is_file = [&](std::string_view name) { return std::ranges::count(intent.files, name) > 0; };
    return reply::parse_reply(text, intent.default_file, is_file);
  }

  Result<Proposal> judge_text(const std::string& text) const {
    Intent intent = intent_for(plan_);
    intent.reply = text;
    return propose_guarded(std::move(intent), parse(text));
  }

  Result<Proposal> judge_calls(std::vector<reply::ToolCall> calls, std::string_view words) const {
    if (form_ == ReplyForm::Sections) aim_at_open_section(calls, plan_, sources_.front());
    Intent intent = intent_for(plan_);
    const patch::Reader read = reader_for(services_, plan_);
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
      return refused_as(plan_, patch::RefusalCode::NoEdits, "the tool calls hold no edit",
                        "Give each tool the arguments that it asks for.");
    }
    intent.edits = parsed.edits;
    intent.explanation = parsed.explanation;
    return propose_guarded(std::move(intent), parsed);
  }

  /// `parsed` is what the intent's reply or edits say.
  Result<Proposal> propose_guarded(Intent intent, const reply::ParsedReply& parsed) const {
    const Source& first = sources_.front();
    const bool saw_one_file = sources_.size() == 1 && bytes_in(draft_.shown.begin()->second) == first.text.size();
    const fence::Mark* stretch = assignment_.sole_stretch();
    if (auto placed = stretch != nullptr ? rewritten_stretch(parsed, *stretch, first) : std::nullopt) {
      intent = intent_for(plan_);
      intent.placed.push_back(*std::move(placed));
    } else if (auto whole = saw_one_file ? declared_whole(parsed, plan_, first) : std::nullopt) {
      intent = intent_for(plan_);
      intent.edits.push_back(*std::move(whole));
    }
    auto proposal = STET_TRY(propose_keeping_undone(services_, plan_, std::move(intent)));
    refuse_echoes(secrets_.unmask(prompt_), plan_, proposal);
    hold_back_sweeping_loss(plan_, sources_, proposal);
    const auto is_sketch = [](const patch::Edit& edit) {
      return std::holds_alternative<patch::SketchEdit>(edit.action);
    };
    hold_back_omissions(assignment_, std::ranges::any_of(parsed.edits, is_sketch), proposal);
    return proposal;
  }

  [[nodiscard]] std::string explanation_in(const model::Reply& reply) const {
    const Proposal& proposal = *draft_.proposal;
    if (!proposal.explanation.empty()) return proposal.explanation;
    const bool only_words = !reply.tool_calls.empty() ||
                            (proposal.refused() && proposal.refusals.front().code == patch::RefusalCode::NoEdits);
    return only_words ? secrets_.unmask(trim(reply.text)) : "";
  }

  Result<> send_back(const std::string& edits, bool last_try) {
    const bool falls_back =
        last_try && form_ == ReplyForm::Sections && sources_.front().text.size() <= room_for_files(services_);
    if (falls_back) form_ = ReplyForm::Whole;
    const json::object data{{"Refusal", patch::explain(draft_.proposal->refusals)}, {"Whole", falls_back}};
    const auto text = STET_TRY(model::render_prompt(services_.config, "edit/repair", data, model_.info()));
    repairs_.assign(model_.history().begin() + 1, model_.history().end());
    repairs_.push_back(model::assistant_message(is_blank(edits) ? "(nothing)" : shortened(edits, kEchoedReplyBytes)));
    repairs_.push_back(model::user_message(secrets_.mask(text)));
    return {};
  }

  const Services& services_;
  const Assignment& assignment_;
  const Plan& plan_;
  const Sources& sources_;
  const Run& run_;
  ReplyForm form_;
  SecretMask secrets_;
  context::LookingModel model_;
  std::vector<model::Message> repairs_;  ///< All that follows the brief, look-ups included.
  std::string prompt_;
  std::string cuts_;
  Draft draft_;
};

}  // namespace

Result<Draft> draft_for(const Services& services, const Assignment& assignment,
                        const std::optional<context::Tree>& tree, const Run& run) {
  return Generation(services, assignment, tree, run).draft();
}

}  // namespace stet::edit
