#include "jobs/edit/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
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
#include "infra/workspace/workspace.h"
#include "jobs/edit/generate/background.h"
#include "jobs/edit/plan/marks.h"
#include "jobs/edit/plan/triage.h"
#include "jobs/edit/plan/typed_deletion.h"
#include "jobs/edit/stats/ledger.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

constexpr std::size_t kNotedRequestBytes = 160;
constexpr std::size_t kNotedTargets = 3;

Result<> check_missing_files(const Services& services, const Request& request) {
  const bool mistaken = services.models.main() == nullptr ||
                        (std::ranges::none_of(request.files, &Snapshot::exists) && presumes_text(request.message));
  for (const auto& file : request.files) {
    // Reading it gives the error, with the name that may have been meant.
    if (mistaken && !file.exists) {
      STET_TRY(services.workspace.read_typed(services.workspace.path_of(file.name).native()));
    }
  }
  return {};
}

Result<> gather_files(const Services& services, Request& request, const Run& run) {
  if (request.files.empty()) {
    if (!request.on_disk || is_blank(request.message)) {
      return fail(ErrorKind::Usage, "there is no file and no request", "Try: stet edit FILE -m REQUEST.");
    }
    request.files = STET_TRY(proposed_files(services, request, run));
    std::vector<std::string> names;
    names.reserve(request.files.size());
    for (const auto& file : request.files) names.push_back(file.name);
    run.notice("no file was named; search proposes " + join(names, ", "));
  }
  if (request.on_disk) {
    STET_TRY(check_missing_files(services, request));
    const auto rules = agent_rules(services, request);
    request.context.insert(request.context.begin(), rules.begin(), rules.end());
  }
  return {};
}

/// The marks that hold whatever a model does.
Result<std::vector<fence::Mark>> drawn_marks(const Services& services, const Request& request, const Sources& sources,
                                             const Run& run) {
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
    const Source& source = sources[static_cast<std::size_t>(&file - request.files.data())];
    for (auto& mark : STET_TRY(landing::locked_marks(services, file))) marks.push_back(std::move(mark));
    for (auto& mark : fence::typed_marks(file)) {
      if (opens(mark) && !is_asked_for(mark, file)) continue;
      if (is_put_off(mark) && !request.directive_line) {
        run.notice(fmt::format("the DELETE THIS at {}:{} stays, since its reason puts it off", file.name,
                               LineIndex(file.text).line_of(mark.comment.begin)));
      } else {
        marks.push_back(narrowed_to_its_reason(std::move(mark), source));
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

bool passes_threshold(const config::Annotation& settings, RequestType type, int tenths) {
  const auto own = settings.thresholds.find(std::string(name_of(type)));
  const double threshold = own != settings.thresholds.end() ? own->second : settings.confidence_threshold;
  constexpr double kRounding = 1e-6;
  return tenths > 0 && tenths + kRounding >= threshold * 10;
}

std::string why_unused(const Triage& found) {
  if (!found.failure.empty()) return "the annotator failed: " + found.failure;
  if (found.confidence > 0 || std::ranges::any_of(found.readings.front().marks, opens)) {
    return fmt::format("their confidence, {:.1f}, is below the threshold", found.confidence / 10.0);
  }
  return found.unresolved > 0 ? "they fit no place in the text" : "the annotator marked nothing";
}

void take_triage(const config::Annotation& settings, Triage found, Plan& plan) {
  plan.replies = found.replies;
  plan.questions = found.questions;
  plan.type = settled_type(plan, found.type);
  if (!plan.actionable() || plan.type == RequestType::Question || plan.type == RequestType::New) return;
  // A model's marks could only shut out a directive that the user typed.
  if (std::ranges::any_of(plan.marks, is_typed_order)) return;
  // An addition has a fence without any mark, so it loses nothing when there are none.
  const bool none_given = found.failure.empty() && found.readings.front().marks.empty() && found.unresolved == 0;
  if (none_given && plan.type == RequestType::Add) return;
  plan.confidence = found.confidence;
  if (!passes_threshold(settings, plan.type, found.confidence)) {
    plan.fallback = why_unused(found);
    return;
  }
  for (auto& reading : found.readings) {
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
        {fence::Directive::Add, fence::MarkSource::Model, file.name, {0, file.text.size()}, "anywhere"});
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

/// Gives the fields for the edit's record.
Result<EditRecord> annotate(const Services& services, const Sources& sources, Plan& plan, const Run& run) {
  const auto started = now_ms();
  auto found = STET_TRY(triage(services, plan.request, sources, plan.marks, run));
  EditRecord noted{.triage_ms = now_ms() - started, .triage = spend_note(found.spend)};
  take_triage(services.config.annotation, std::move(found), plan);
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
Result<EditRecord> consult_models(const Services& services, const Sources& sources, Plan& plan, const Run& run) {
  const bool marked = wants_marks(services.config, plan.request);
  auto excerpts = in_background([&] { return related_excerpts(services, plan.request, run); });
  EditRecord noted;
  if (marked && !is_blank(plan.request.message)) noted = STET_TRY(annotate(services, sources, plan, run));
  plan.excerpts = excerpts.get();
  noted.type = plan.type;
  noted.arm = marked ? Arm::Marks : Arm::Plain;
  noted.marks_used = plan.confidence && !plan.used_fallback();
  return noted;
}

}  // namespace

Result<Plan> plan(const Services& services, Request request, const Run& run) {
  STET_TRY(gather_files(services, request, run));
  Plan made{.id = request.remembered ? random_hex(16) : "", .request = std::move(request)};
  const Sources sources = sources_of(made.request.files);
  made.marks = STET_TRY(drawn_marks(services, made.request, sources, run));
  made.builtin = services.models.main() == nullptr;
  made.type = classify(made.request.message, all_empty(made.request));
  if (is_blank(made.request.message)) {
    if (std::ranges::none_of(made.marks, is_typed_order)) {
      return fail(ErrorKind::Usage, "there is no request, and no directive to carry out",
                  "Say what to do with -m, or put a comment such as `MODIFY THIS: ...` above a block.");
    }
    made.type = type_of_marks(made.marks).value_or(RequestType::Modify);
  }

  if (!made.builtin) note_edit(services, made.id, STET_TRY(consult_models(services, sources, made, run)));
  complete_fence(made);
  STET_TRY(check_fence(services.config, made));
  if (made.used_fallback()) run.notice("editing without the model's marks: " + made.fallback);
  return made;
}

}  // namespace stet::edit
