#include "jobs/edit/eval/eval_scores.h"

#include <algorithm>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "core/fence/fence.h"
#include "core/text/hunks.h"
#include "core/text/lines.h"
#include "infra/model/models.h"
#include "infra/workspace/workspace.h"
#include "jobs/edit/generate/coverage.h"
#include "jobs/edit/generate/generate.h"
#include "jobs/edit/plan/arguments.h"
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

bool is_in(const EvalPlace& place, std::string_view file) {
  return place.file == file || glob_matches("/" + place.file, file);
}

/// What a right answer may change in `file`.
std::vector<Span> labelled_spans(const EvalCase& labelled, const Snapshot& file) {
  const Span all{0, file.text.size()};
  if (labelled.type == RequestType::Question || labelled.unchanged) return {};
  if (labelled.targets.empty()) return {all};
  std::vector<Span> spans;
  for (const auto* places : {&labelled.targets, &labelled.may_change}) {
    for (const EvalPlace& place : *places) {
      if (is_in(place, file.name)) spans.push_back(with_blank_lines(file.text, place.span.value_or(all)));
    }
  }
  return spans;
}

/// Every target has a mark, and no mark reaches past what may change. A fallback is a miss.
bool marks_hit_targets(const Plan& plan, const EvalCase& labelled) {
  const auto file_of = [&](const fence::Mark& mark) -> const Snapshot& {
    return *std::ranges::find(plan.request.files, mark.file, &Snapshot::name);
  };
  const auto is_marked = [&](const EvalPlace& target) {
    // A file that is written from nothing needs no mark.
    if (plan.type == RequestType::New) return plan.request.has(target.file);
    return std::ranges::any_of(plan.marks, [&](const auto& mark) {
      return opens(mark) && is_in(target, mark.file) &&
             (!target.span || target.span->overlaps(mark.span) ||
              with_blank_lines(file_of(mark).text, *target.span).contains(mark.span));
    });
  };
  const auto is_aimed = [&](const fence::Mark& mark) {
    const auto spans = labelled_spans(labelled, file_of(mark));
    return !opens(mark) || std::ranges::any_of(spans, [&](Span span) { return span.contains(mark.span); });
  };
  return (plan.confidence || plan.type == RequestType::New) && !plan.used_fallback() &&
         std::ranges::all_of(labelled.targets, is_marked) && std::ranges::all_of(plan.marks, is_aimed);
}

/// The changes that a fence drawn from the labels would have held back.
std::size_t count_strays(const EvalCase& labelled, const Snapshot& file, const ChangeSet& written) {
  const bool only_adds = labelled.type == RequestType::Add && labelled.package.empty();
  std::vector<fence::Mark> marks;
  for (const Span span : labelled_spans(labelled, file)) {
    marks.push_back(
        {only_adds ? fence::Directive::Add : fence::Directive::Modify, fence::MarkSource::Model, file.name, span});
  }
  if (marks.empty()) return written.splices().size();
  return std::ranges::count_if(fence::Fence(file, marks).judge(as_whole_lines(file.text, written)),
                               [](const auto& judged) { return judged.verdict != fence::Verdict::Allowed; });
}

/// Checks the fence without its code: each closed line must still be there, in order. Imports may be extended.
std::size_t closed_lines_changed(const Plan& plan, const Snapshot& file, std::string_view after) {
  if (std::ranges::none_of(plan.marks, opens)) return 0;
  const auto& language = outline::language_of(file.name, file.text);
  const auto lines_after = split_lines(after);
  auto next = lines_after.begin();
  std::size_t changed = 0;
  for (const auto line : split_lines(file.text)) {
    const auto opens_it = [&](const fence::Mark& mark) {
      return alters(mark) && mark.file == file.name && mark.span.overlaps(span_of(line, file.text));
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

bool holds_in(const EvalCheck& check, const std::vector<Snapshot>& files) {
  const auto matches = [&](const Regex& pattern) {
    return std::ranges::any_of(files, [&](const Snapshot& file) { return pattern.search(file.text).has_value(); });
  };
  return std::ranges::all_of(check.has, matches) && std::ranges::none_of(check.lacks, matches);
}

Result<bool> meets_checks(const EvalCase& labelled, const context::Tree& result) {
  for (const EvalCheck& check : labelled.checks) {
    if (check.has.empty() && check.lacks.empty()) continue;
    auto names = STET_TRY(result.names());
    std::erase_if(names,
                  [&](const std::string& name) { return name != check.file && !glob_matches(check.file, name); });
    if (!holds_in(check, STET_TRY(result.read_all(names)))) return false;
  }
  return true;
}

Result<> score_outcome(const Services& services, const EvalCase& labelled, const Outcome& outcome, EvalResult& result) {
  const auto& proposal = outcome.proposal;
  result.replies = outcome.replies;
  result.asked = !outcome.plan.actionable();
  result.refused = proposal && proposal->refused();
  if (!outcome.unfinished.empty()) result.unfinished = outcome.unfinished;
  result.done = outcome.plan.actionable() && !result.refused && outcome.unfinished.empty() &&
                (!proposal || proposal->held_back().empty());
  if (!proposal && outcome.plan.actionable()) {
    const bool is_asked = labelled.type == RequestType::Question || labelled.unchanged;
    result.passed = is_asked && holds_in(labelled.checks.front(), {Snapshot{"", outcome.answer}});
  }
  if (!proposal || proposal->refused()) return {};
  const auto written = landing::outcomes_of(*proposal, proposal->allowed());
  result.stray = result.outside_fence = 0;
  for (const auto& [before, after, changes] : written) {
    *result.stray += count_strays(labelled, *before, changes);
    *result.outside_fence += closed_lines_changed(outcome.plan, *before, after.text);
  }
  result.held_back = proposal->held_back().size();
  result.passed = written.empty() == labelled.unchanged && result.stray == 0 &&
                  STET_TRY(meets_checks(labelled, tree_after(services, outcome.plan.request, written)));
  result.diff = landing::diff_of(*proposal, proposal->allowed());
  return {};
}

Result<Request> request_of(const Services& services, const EvalCase& labelled, Arm arm) {
  Request request{.message = labelled.request,
                  .on_disk = !labelled.package.empty(),
                  .annotate = arm == Arm::Marks,
                  .remembered = false};
  if (!request.on_disk) request.files = {labelled.file};
  for (const std::string& name : labelled.arguments) {
    STET_TRY(add_argument(services, STET_TRY(services.workspace.confine(name)), request));
  }
  return request;
}

Spend spent_since(const Spend& before, const Spend& now) {
  return {now.calls - before.calls, now.unpriced_calls - before.unpriced_calls, now.input_tokens - before.input_tokens,
          now.output_tokens - before.output_tokens, now.dollars - before.dollars};
}

MeasureRow eval_row(std::vector<EvalResult> results, Arm arm) {
  std::erase_if(results, [&](const EvalResult& result) { return result.arm != arm; });
  const SpendNote spent = total_spend(results, &EvalResult::spend);
  const auto is_wrong_but_done = [](const EvalResult& result) { return result.done && !result.passed; };
  using enum MeasureUnit;
  return {label_of(arm),
          {{"cases", "Cases", Count, static_cast<double>(results.size())},
           {"targetAccuracy", "Target accuracy", Share, tally(results, &EvalResult::marks_right).mean()},
           {"typeAccuracy", "Type accuracy", Share, tally(results, &EvalResult::type_right).mean()},
           {"fallbackRate", "Fallback rate", Share, tally(results, &EvalResult::fell_back).mean()},
           {"passed", "Right result", Share, tally(results, &EvalResult::passed).mean()},
           {"wrongButDone", "Wrong, with exit 0", Count,
            static_cast<double>(std::ranges::count_if(results, is_wrong_but_done))},
           {"refused", "No usable edit", Count, tally(results, &EvalResult::refused).sum},
           {"asked", "Asked the user", Count, tally(results, &EvalResult::asked).sum},
           {"stray", "Stray changes let through", Count, tally(results, &EvalResult::stray).sum},
           {"heldBack", "Changes held back", Count, tally(results, &EvalResult::held_back).sum},
           {"outsideFence", "Lines changed outside a fence", Count, tally(results, &EvalResult::outside_fence).sum},
           {"tokens", "Tokens", Count, static_cast<double>(spent.tokens)},
           {"cost", "Cost", Dollars, spent.cost}}};
}

}  // namespace

Result<EvalResult> run_case(const Services& own, const EvalCase& labelled, Arm arm, const Run& run) {
  const auto workspace =
      labelled.package.empty() ? own.workspace : STET_TRY(workspace::Workspace::open(labelled.package));
  const Services services{own.config, workspace, own.store, own.models};
  Run quiet = run;
  quiet.sink = {};
  const Spend before = run.budget->spent();
  const Request request = STET_TRY(request_of(services, labelled, arm));
  EvalResult result{labelled.id, arm, model_label(services)};

  const auto planned = plan(services, request, quiet);
  const auto outcome = planned ? generate(services, *planned, quiet) : std::unexpected(planned.error());
  if (planned) {
    result.type_right = planned->type == labelled.type;
    result.asked = !planned->actionable();
    result.annotator_replies = planned->replies;
    if (arm == Arm::Marks && !labelled.targets.empty()) result.marks_right = marks_hit_targets(*planned, labelled);
    if (planned->confidence) result.fell_back = planned->used_fallback();
  }
  if (outcome) {
    STET_TRY(score_outcome(services, labelled, *outcome, result));
  } else {
    const ErrorKind kind = outcome.error().kind;
    const bool is_the_case = kind == ErrorKind::Reply || kind == ErrorKind::Context || kind == ErrorKind::Refused ||
                             kind == ErrorKind::NeedsUser || kind == ErrorKind::Usage || kind == ErrorKind::NotFound ||
                             (planned && planned->builtin);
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
