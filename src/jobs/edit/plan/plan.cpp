#include "jobs/edit/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <random>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "core/text/lines.h"
#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/system/environment.h"
#include "infra/system/fan_out.h"
#include "infra/system/log.h"
#include "jobs/edit/generate/background.h"
#include "jobs/edit/plan/marks.h"
#include "jobs/edit/plan/reach.h"
#include "jobs/edit/plan/scope.h"
#include "jobs/edit/plan/triage.h"
#include "jobs/edit/plan/typed_deletion.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/stats/ledger.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

constexpr std::size_t kNotedRequestBytes = 160;
constexpr std::size_t kNotedTargets = 3;

/// The marks that hold whatever a model does.
Result<std::vector<fence::Mark>> drawn_marks(const Services& services, const Request& request, const FileScope& scope,
                                             const Sources& sources, const Run& run) {
  std::vector<fence::Mark> marks;
  for (const auto& [blocks, directive] :
       {std::pair(&request.only, fence::Directive::Modify), std::pair(&request.keep, fence::Directive::Keep)}) {
    for (const auto& block : *blocks) {
      const auto placed = STET_TRY(place_choice({.directive = directive, .block = block}, sources));
      marks.insert(marks.end(), placed.begin(), placed.end());
    }
  }
  const auto is_asked_for = [&, drawn = marks](const fence::Mark& order, const Snapshot& file) {
    if (request.directive_line) return LineIndex(file.text).line_of(order.comment.begin) == *request.directive_line;
    // A directive's comment may lie just above the block that `--only` names.
    const Span block{order.comment.end, order.span.end};
    return request.only.empty() || std::ranges::any_of(drawn, [&](const fence::Mark& only) {
             return opens(only) && only.file == order.file && only.span.contains(block);
           });
  };
  for (const auto& file : request.files) {
    const auto index = static_cast<std::size_t>(&file - request.files.data());
    // The directives of a file that is only spoken of, or that search found, are not this request's.
    const bool takes_orders = is_blank(request.message) || index < (scope.given > 0 ? scope.given : scope.named);
    for (auto& mark : STET_TRY(landing::locked_marks(services, file))) marks.push_back(std::move(mark));
    for (auto& mark : fence::typed_marks(file)) {
      if (opens(mark) && (!takes_orders || !is_asked_for(mark, file))) continue;
      if (is_put_off(mark) && !request.directive_line) {
        run.notice(fmt::format("the DELETE THIS at {}:{} stays, since its reason puts it off", file.name,
                               LineIndex(file.text).line_of(mark.comment.begin)));
      } else {
        marks.push_back(narrowed_to_its_reason(std::move(mark), sources[index]));
      }
    }
  }
  return marks;
}

bool all_empty(const Request& request) {
  return std::ranges::all_of(request.files, [](const Snapshot& file) { return is_blank(file.text); });
}

/// What the marks amount to, if they open anything.
std::optional<RequestType> type_of_marks(const std::vector<fence::Mark>& marks) {
  std::optional<RequestType> type;
  for (const auto& mark : marks) {
    if (!opens(mark)) continue;
    const RequestType own = mark.directive == fence::Directive::Add      ? RequestType::Add
                            : mark.directive == fence::Directive::Delete ? RequestType::Delete
                                                                         : RequestType::Modify;
    type = type && type != own ? RequestType::Modify : own;
  }
  return type;
}

RequestType settled_type(const Plan& plan, std::optional<RequestType> by_triage) {
  if (!by_triage || *by_triage == RequestType::Question) return by_triage.value_or(plan.type);
  if (all_empty(plan.request)) return RequestType::New;
  // Only the user's own words can ask to start afresh.
  return *by_triage == RequestType::New ? plan.type : *by_triage;
}

/// The least confidence that passes, in tenths.
int threshold_for(const config::Annotation& settings, RequestType type) {
  const auto own = settings.thresholds.find(std::string(name_of(type)));
  const double threshold = own != settings.thresholds.end() ? own->second : settings.confidence_threshold;
  constexpr double kRounding = 1e-6;
  return std::max(1, static_cast<int>(std::ceil(threshold * 10 - kRounding)));
}

std::string why_unused(const Triage& found) {
  if (!found.failure.empty()) return "the annotator failed: " + found.failure;
  if (found.confidence > 0 || std::ranges::any_of(found.readings.front().marks, opens)) {
    return fmt::format("their confidence, {:.1f}, is below the threshold", found.confidence / 10.0);
  }
  return found.unresolved > 0 ? "they fit no place in the text" : "the annotator marked nothing";
}

/// What is kept in a file holds whoever opens it.
Result<> add_opened_file(const Services& services, Snapshot file, Plan& plan) {
  for (auto& mark : STET_TRY(landing::locked_marks(services, file))) plan.marks.push_back(std::move(mark));
  std::ranges::copy_if(fence::typed_marks(file), std::back_inserter(plan.marks), std::not_fn(opens));
  for (const std::string& block : plan.request.keep) {
    const auto kept = place_choice({.directive = fence::Directive::Keep, .block = block}, {Source(file)});
    if (kept) plan.marks.push_back(kept->front());
  }
  plan.request.files.push_back(std::move(file));
  plan.type = classify(plan.request.message, all_empty(plan.request));
  return {};
}

void take_triage(const config::Annotation& settings, const FileScope& scope, Triage found, Plan& plan) {
  plan.replies = found.replies;
  plan.questions = found.questions;
  plan.type = settled_type(plan, found.type);
  if (!plan.actionable() || plan.type == RequestType::Question || plan.type == RequestType::New) return;
  // A model's marks could only shut out a directive that the user typed.
  if (std::ranges::any_of(plan.marks, is_typed_order)) return;
  // An addition has a fence without any mark, so it loses nothing when there are none.
  const bool none_given = found.failure.empty() && found.readings.front().marks.empty() && found.unresolved == 0;
  if (none_given && !scope.uses.empty()) found.confidence = kFullTrust;
  if (none_given && plan.type == RequestType::Add && scope.uses.empty()) return;
  const int threshold = threshold_for(settings, plan.type);
  plan.confidence = found.confidence;
  if (found.confidence < threshold) {
    plan.fallback = why_unused(found);
    return;
  }
  // A large edit needs its fence most, so many marks lower the confidence only as far as the threshold.
  const int cost = is_broad(plan.request.message) ? 0 : cost_of_many(found.readings.front().marks);
  plan.confidence = std::max(found.confidence - cost, threshold);
  plan.doubt = doubt_about(found, scope, plan.request.message);
  for (auto& reading : found.readings) {
    extend_to_request(plan.request, scope, reading.marks);
    reading.marks.insert(reading.marks.begin(), plan.marks.begin(), plan.marks.end());
  }
  plan.marks = found.readings.front().marks;
  if (found.readings.size() > 1) plan.options = std::move(found.readings);
}

/// An addition that no mark confines may insert anywhere, and alter nothing. A file that is still empty has no block
/// to mark, so it is opened along with the marked ones.
void complete_fence(Plan& plan) {
  const bool fenced = std::ranges::any_of(plan.marks, opens);
  const bool by_hand = std::ranges::any_of(plan.marks, opens_by_hand);
  if (plan.builtin || !plan.actionable() || by_hand || (!fenced && plan.type != RequestType::Add)) return;
  for (const auto& file : plan.request.files) {
    if (fenced && !is_blank(file.text)) continue;
    plan.marks.push_back(
        {fence::Directive::Add, fence::MarkSource::Model, file.name, {0, file.text.size()}, std::string(kAnywhere)});
  }
}

bool wants_marks(const config::Config& config, const Request& request) {
  if (request.annotate || !config.annotation.enabled) return request.annotate.value_or(false);
  std::random_device random;
  const bool needs_fence = request.require_fence || config.edit.require_fence;
  return needs_fence || !std::bernoulli_distribution(std::clamp(config.annotation.sample, 0.0, 1.0))(random);
}

Result<> check_fence(const config::Config& config, const Plan& plan) {
  const bool writes = plan.actionable() && plan.type != RequestType::Question && !all_empty(plan.request);
  const bool required = plan.request.require_fence || config.edit.require_fence;
  if (!required || !writes || plan.builtin || std::ranges::any_of(plan.marks, opens)) return {};
  return fail(
      ErrorKind::NeedsUser,
      "a fence is required, and there are no marks to draw it" + (plan.used_fallback() ? ": " + plan.fallback : ""),
      "Name the block with --only, or say more exactly what should change.");
}

/// Gives the fields for the edit's record. It adds to the plan's files, so `sources` is of no use afterwards.
Result<EditRecord> annotate(const Services& services, const FileScope& scope, const Sources& sources, Plan& plan,
                            const Run& run) {
  const auto started = now_ms();
  auto found = STET_TRY(triage(services, plan.request, scope, sources, plan.marks, run));
  EditRecord noted{.triage_ms = now_ms() - started, .triage = spend_note(found.spend)};
  plan.looked_at = tell_of_lookups(found.lookups, "small model", run);
  for (Snapshot& file : found.opened) STET_TRY(add_opened_file(services, std::move(file), plan));
  take_triage(services.config.annotation, scope, std::move(found), plan);
  if (plan.confidence) {
    noted.confidence = *plan.confidence / 10.0;
    noted.fell_back = plan.used_fallback();
  }
  std::vector<std::string> targets;
  for (const auto& mark : plan.marks) {
    if (by_model(mark) && opens(mark) && targets.size() < kNotedTargets) targets.push_back(redact(mark.target));
  }
  log_event("annotation", {{"type", name_of(plan.type)},
                           {"confidence", json_or_null(noted.confidence)},
                           {"annotationsCount", std::ranges::count_if(plan.marks, by_model)},
                           {"fallback", plan.used_fallback()},
                           {"latencyMs", *noted.triage_ms}});
  noted.request = shortened(redact(plan.request.message), kNotedRequestBytes);
  noted.targets = std::move(targets);
  return noted;
}

/// Triage, with search beside it.
Result<EditRecord> consult_models(const Services& services, const FileScope& scope, const Sources& sources, Plan& plan,
                                  const Run& run) {
  const bool marked = wants_marks(services.config, plan.request);
  auto excerpts = in_background([&, request = plan.request] { return related_excerpts(services, request, run); });
  EditRecord noted;
  if (marked && !is_blank(plan.request.message)) noted = STET_TRY(annotate(services, scope, sources, plan, run));
  plan.excerpts = excerpts.get();
  noted.type = plan.type;
  noted.arm = marked ? Arm::Marks : Arm::Plain;
  noted.marks_used = plan.confidence && !plan.used_fallback();
  return noted;
}

/// A search hit in a file that is shown anyway is then needless.
void add_agent_rules(const Services& services, Plan& plan) {
  Request& request = plan.request;
  const auto rules = agent_rules(services, request);
  request.context.insert(request.context.begin(), rules.begin(), rules.end());
  std::erase_if(plan.excerpts, [&](const Excerpt& excerpt) { return request.has(excerpt.file); });
}

}  // namespace

std::string Plan::list_of_files() const {
  std::vector<std::string> names;
  names.reserve(request.files.size());
  for (const Snapshot& file : request.files) names.push_back(file.name + (file.exists ? "" : " (new)"));
  return "the files for this request: " + join(names, ", ");
}

Result<Plan> plan(const Services& services, Request request, const Run& run) {
  const FileScope scope = STET_TRY(gather_files(services, request, run));
  Plan made{.id = request.remembered ? random_hex(16) : "", .request = std::move(request)};
  const Sources sources = sources_of(made.request.files);
  made.marks = STET_TRY(drawn_marks(services, made.request, scope, sources, run));
  made.builtin = services.models.main() == nullptr;
  made.type = classify(made.request.message, all_empty(made.request));
  if (is_blank(made.request.message)) {
    if (std::ranges::none_of(made.marks, is_typed_order)) {
      return fail(ErrorKind::Usage, "there is no request, and no directive to carry out",
                  "Say what to do with -m, or put a comment such as `MODIFY THIS: ...` above a block.");
    }
    made.type = type_of_marks(made.marks).value_or(RequestType::Modify);
  }

  if (!made.builtin) note_edit(services, made.id, STET_TRY(consult_models(services, scope, sources, made, run)));
  STET_TRY(settle_files(services, scope, made));
  if (made.found_files) run.notice(made.list_of_files());
  if (made.request.on_disk) add_agent_rules(services, made);
  complete_fence(made);
  STET_TRY(check_fence(services.config, made));
  if (made.used_fallback()) run.notice("editing without the model's marks: " + made.fallback);
  return made;
}

}  // namespace stet::edit
