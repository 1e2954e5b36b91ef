#include "jobs/edit/eval/eval_scores.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/fence/fence.h"
#include "core/text/hunks.h"
#include "core/text/lines.h"
#include "infra/model/models.h"
#include "jobs/edit/generate/generate.h"
#include "jobs/edit/source.h"
#include "jobs/edit/stats/tally.h"
#include "jobs/edit/view.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

std::string model_label(const Services& services) {
  const auto* main = services.models.main();
  return main != nullptr ? main->info().label() : "builtin";
}

/// Every target has a mark, and no mark reaches past a target. A fallback is a miss.
bool marks_hit_targets(const Plan& plan, const EvalCase& labelled) {
  if (!plan.confidence || plan.used_fallback()) return false;
  const auto is_on = [&](const fence::Mark& mark, Span target) {
    return opens(mark) && with_blank_lines(labelled.file.text, target).contains(mark.span);
  };
  const auto is_marked = [&](Span target) {
    return std::ranges::any_of(plan.marks, [&](const auto& mark) { return is_on(mark, target); });
  };
  const auto is_aimed = [&](const fence::Mark& mark) {
    return !opens(mark) || std::ranges::any_of(labelled.targets, [&](Span target) { return is_on(mark, target); });
  };
  return std::ranges::all_of(labelled.targets, is_marked) && std::ranges::all_of(plan.marks, is_aimed);
}

/// The changes that a fence drawn from the labels would have held back.
std::size_t count_strays(const EvalCase& labelled, const ChangeSet& written) {
  const Snapshot& file = labelled.file;
  if (labelled.type == RequestType::Question) return written.splices().size();
  const auto directive = labelled.type == RequestType::Add ? fence::Directive::Add : fence::Directive::Modify;
  std::vector<fence::Mark> marks;
  for (const Span target : labelled.targets.empty() ? std::vector{Span{0, file.text.size()}} : labelled.targets) {
    marks.push_back({directive, fence::MarkSource::Model, file.name, with_blank_lines(file.text, target)});
  }
  return std::ranges::count_if(fence::Fence(file, marks).judge(as_whole_lines(file.text, written)),
                               [](const auto& judged) { return judged.verdict != fence::Verdict::Allowed; });
}

/// Checks the fence without its code: each closed line must still be there, in order. Imports may be extended.
std::size_t closed_lines_changed(const Plan& plan, std::string_view after) {
  if (std::ranges::none_of(plan.marks, opens)) return 0;
  const Snapshot& file = plan.request.files.front();
  const auto& language = outline::language_of(file.name, file.text);
  const auto lines_after = split_lines(after);
  auto next = lines_after.begin();
  std::size_t changed = 0;
  for (const auto line : split_lines(file.text)) {
    const auto opens_it = [&](const fence::Mark& mark) {
      return alters(mark) && mark.span.overlaps(span_of(line, file.text));
    };
    if (is_blank(line) || std::ranges::any_of(plan.marks, opens_it) || outline::is_import_line(language, line)) {
      continue;
    }
    const auto found = std::find(next, lines_after.end(), line);
    changed += found == lines_after.end() ? 1 : 0;
    if (found != lines_after.end()) next = found + 1;
  }
  return changed;
}

bool meets_patterns(const EvalCase& labelled, std::string_view text) {
  const auto matches = [&](const Regex& pattern) { return pattern.search(text).has_value(); };
  return std::ranges::all_of(labelled.has, matches) && std::ranges::none_of(labelled.lacks, matches);
}

void score_outcome(const EvalCase& labelled, const Outcome& outcome, EvalResult& result) {
  result.replies = outcome.replies;
  const auto& proposal = outcome.proposal;
  result.refused = proposal && proposal->refused();
  if (!proposal) {
    result.passed =
        labelled.type == RequestType::Question && !outcome.answer.empty() && meets_patterns(labelled, outcome.answer);
  }
  if (!proposal || proposal->refused()) return;
  ChangeSet written;
  for (const auto& file : landing::outcomes_of(*proposal, proposal->allowed())) written = file.changes;
  const std::string after = outcome.text_after();
  const std::size_t strays = count_strays(labelled, written);
  result.stray = strays;
  result.held_back = proposal->held_back().size();
  result.outside_fence = closed_lines_changed(outcome.plan, after);
  result.passed = !written.empty() && strays == 0 && meets_patterns(labelled, after);
  result.diff = landing::diff_of(*proposal, proposal->allowed());
}

Spend spent_since(const Spend& before, const Spend& now) {
  return {now.calls - before.calls, now.unpriced_calls - before.unpriced_calls, now.input_tokens - before.input_tokens,
          now.output_tokens - before.output_tokens, now.dollars - before.dollars};
}

MeasureRow eval_row(std::vector<EvalResult> results, Arm arm) {
  std::erase_if(results, [&](const EvalResult& result) { return result.arm != arm; });
  const SpendNote spent = total_spend(results, &EvalResult::spend);
  using enum MeasureUnit;
  return {label_of(arm),
          {{"cases", "Cases", Count, static_cast<double>(results.size())},
           {"targetAccuracy", "Target accuracy", Share, tally(results, &EvalResult::marks_right).mean()},
           {"typeAccuracy", "Type accuracy", Share, tally(results, &EvalResult::type_right).mean()},
           {"fallbackRate", "Fallback rate", Share, tally(results, &EvalResult::fell_back).mean()},
           {"passed", "Right result", Share, tally(results, &EvalResult::passed).mean()},
           {"refused", "No usable edit", Count, tally(results, &EvalResult::refused).sum},
           {"asked", "Asked the user", Count, tally(results, &EvalResult::asked).sum},
           {"stray", "Stray changes let through", Count, tally(results, &EvalResult::stray).sum},
           {"heldBack", "Changes held back", Count, tally(results, &EvalResult::held_back).sum},
           {"outsideFence", "Lines changed outside a fence", Count, tally(results, &EvalResult::outside_fence).sum},
           {"tokens", "Tokens", Count, static_cast<double>(spent.tokens)},
           {"cost", "Cost", Dollars, spent.cost}}};
}

}  // namespace

Result<EvalResult> run_case(const Services& services, const EvalCase& labelled, Arm arm, const Run& run) {
  const bool with_marks = arm == Arm::Marks;
  Run quiet = run;
  quiet.sink = {};
  const Spend before = run.budget->spent();
  const Request request{
      .message = labelled.request, .files = {labelled.file}, .annotate = with_marks, .remembered = false};
  EvalResult result{labelled.id, arm, model_label(services)};

  const auto planned = plan(services, request, quiet);
  const auto outcome = planned ? generate(services, *planned, quiet) : std::unexpected(planned.error());
  if (planned) {
    result.type_right = planned->type == labelled.type;
    result.asked = !planned->actionable();
    result.annotator_replies = planned->replies;
    if (with_marks && !labelled.targets.empty()) result.marks_right = marks_hit_targets(*planned, labelled);
    if (planned->confidence) result.fell_back = planned->used_fallback();
  }
  if (outcome) {
    score_outcome(labelled, *outcome, result);
  } else {
    const ErrorKind kind = outcome.error().kind;
    const bool is_the_case = kind == ErrorKind::Reply || kind == ErrorKind::Context || kind == ErrorKind::Refused ||
                             kind == ErrorKind::NeedsUser || (planned && planned->builtin);
    if (!is_the_case) return std::unexpected(outcome.error());
    result.refused = true;
    result.error = outcome.error().message;
  }
  result.spend = spend_note(spent_since(before, run.budget->spent()));
  return result;
}

bool is_result_of(const EvalResult& result, const Services& services, const EvalCase& labelled, Arm arm) {
  return result.id == labelled.id && result.arm == arm && result.model == model_label(services);
}

MeasureGroup summarise_results(const std::vector<EvalResult>& results) {
  const std::string model = results.empty() ? "" : results.front().model;
  return {"eval",
          "Evaluation of " + model,
          {},
          {{"arms", "", {eval_row(results, Arm::Marks), eval_row(results, Arm::Plain)}}}};
}

}  // namespace stet::edit
