#include "jobs/review/panel/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/strings.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"

namespace stet::review {
namespace {

constexpr std::size_t kNamedPlaces = 3;
constexpr std::size_t kSummarisedFindings = 20;

std::string tally_of(const Review& review) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::Critical, Severity::High, Severity::Medium, Severity::Low}) {
    const auto count = std::ranges::count(review.findings, severity, &Finding::severity);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name_of(severity)));
  }
  std::string text = counts.empty()
                         ? (review.unplaced.empty() ? "No findings" : "No findings on a line")
                         : fmt::format("{} ({})", counted(review.findings.size(), "finding"), join(counts, ", "));
  if (!review.unplaced.empty()) text += fmt::format(", and {} that could not be placed", review.unplaced.size());
  return text + '.';
}

std::string progress_of(const Review& review) {
  const auto all = review.all_findings();
  const auto open = std::ranges::count(all, Status::Open, &Finding::status);
  return fmt::format(" Since the last review: {} new, {} still open, {} resolved.", std::ssize(all) - open, open,
                     review.resolved.size());
}

std::string agreement_of(const Review& review) {
  std::vector<std::string> agreed;
  std::vector<std::string> disputed;
  std::map<std::string, std::vector<std::string>> lone;
  for (const Finding& finding : review.findings) {
    const auto providers = finding.providers();
    if (providers.size() == 1) {
      if (providers.front() != config::kBuiltin) lone[providers.front()].push_back(finding.place());
      continue;
    }
    agreed.push_back(fmt::format("{} ({})", finding.place(), join(providers, ", ")));
    const auto [least, most] = std::ranges::minmax(finding.sources, {}, &Source::severity);
    if (least.severity == most.severity || least.provider == most.provider) continue;
    disputed.push_back(fmt::format("{} ({} for {}, {} for {})", finding.place(), name_of(most.severity), most.provider,
                                   name_of(least.severity), least.provider));
  }
  std::string text;
  if (!agreed.empty()) text += fmt::format(" Reviewers agree on {}.", some_of(agreed, kNamedPlaces));
  if (!disputed.empty()) text += fmt::format(" They disagree on the severity of {}.", some_of(disputed, kNamedPlaces));
  for (const auto& [provider, places] : lone) {
    text += fmt::format(" Only {} found {}.", provider, some_of(places, kNamedPlaces));
  }
  return text;
}

Result<std::string> ask_for_summary(model::Model& model, const Plan& plan, const Review& review, const Run& run) {
  const auto shown = std::span(review.findings).first(std::min(review.findings.size(), kSummarisedFindings));
  json::array reviewers;
  for (const ReviewerResult& reviewer : review.reviewers) {
    if (!reviewer.summary.empty()) {
      reviewers.emplace_back(json::object{{"Name", reviewer.name}, {"Summary", shortened(reviewer.summary, 1200)}});
    }
  }
  const json::object data{{"Reviewers", reviewers}, {"Findings", json_array(shown, [](const Finding& finding) {
                                                       return json::object{
                                                           {"Place", finding.place()},
                                                           {"Severity", name_of(finding.severity)},
                                                           {"Description", shortened(finding.description, 300)},
                                                           {"Providers", json_array(finding.providers())}};
                                                     })}};
  const std::string prompt = STET_TRY(model::render_prompt(plan.change.config, "review/summary", data, model.info()));
  const model::Reply reply = STET_TRY(model.ask({.purpose = "summary", .messages = {model::user_message(prompt)}},
                                                run.within(std::chrono::minutes(2))));
  const std::string_view text = trim(reply.text);
  if (text.empty() || text.starts_with('{') || text.starts_with("```")) {
    return fail(ErrorKind::Reply, "the reply is not prose");
  }
  return shortened(redact(text), 2000);
}

}  // namespace

std::string summary_of(const Services& services, const Plan& plan, const Review& review, const Run& run) {
  if (plan.all_files().empty() && review.complete() && !plan.memory.last) return "There is nothing to review.";
  const config::Merge& settings = plan.change.config.merge;
  std::vector<std::string> own_words;
  for (const ReviewerResult& reviewer : review.reviewers) {
    if (!reviewer.summary.empty()) own_words.push_back(reviewer.name + ": " + reviewer.summary);
  }
  const auto panel = std::ranges::count_if(review.reviewers, [](const ReviewerResult& reviewer) {
    return reviewer.name != config::kBuiltin && (!reviewer.error || reviewer.finding_count > 0);
  });
  std::string account = join(own_words, "\n");
  model::Model* model =
      settings.synthesize_summary && settings.use_llm && panel > 1 ? services.models.small(settings.model) : nullptr;
  if (model != nullptr && !plan.pieces.empty() && !review.stopped) {
    run.progress("summary", "summarising");
    auto written = ask_for_summary(*model, plan, review, run);
    if (!written && run.check()) run.warn("The summary comes from rules: " + written.error().message);
    account = std::move(written).value_or(account);
  }
  const std::string facts =
      (review.complete() ? "" : "Incomplete. ") + tally_of(review) + (plan.memory.last ? progress_of(review) : "") +
      (review.refuted.empty() ? "" : fmt::format(" The second pass refuted {}, listed apart.", review.refuted.size())) +
      (panel > 1 && settings.synthesize_summary ? agreement_of(review) : "");
  return account.empty() ? facts : account + "\n\n" + facts;
}

}  // namespace stet::review
