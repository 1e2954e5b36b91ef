#include "jobs/edit/plan/triage.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/secrets.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "infra/system/fan_out.h"
#include "jobs/edit/plan/marks.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/stats/ledger.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

// An outline says much about prose and little about code, so more of a code file is shown.
constexpr std::size_t kTriageProseBytes = 3800;
constexpr std::size_t kTriageCodeBytes = 12'000;
constexpr std::size_t kTriageHistoryBytes = 1200;

struct Briefing {
  const Services& services;
  const Request& request;
  const Sources& sources;
  const std::vector<fence::Mark>& drawn;
  std::vector<EditRecord> rejected;
};

struct AnnotatorAnswer {
  std::string text;
  model::Usage usage;
};

json::value triage_schema(bool several_files) {
  const json::value text = text_schema();
  json::object mark{
      {"directive", choice_schema({"MODIFY", "DELETE", "ADD", "KEEP", "REWRITE"})}, {"quote", text}, {"reason", text}};
  if (several_files) mark["file"] = text;
  return closed_object({{"type", choice_schema({"NEW", "ADD", "MODIFY", "DELETE", "QUESTION"})},
                        {"marks", list_schema(closed_object(mark))},
                        {"actionable", json::object{{"type", "boolean"}}},
                        {"questions", list_schema(text)}});
}

std::string texts_for_triage(const Briefing& briefing, std::size_t budget, const Run& run) {
  std::string texts;
  const std::size_t share = budget * kBytesPerToken * 3 / 4 / std::max<std::size_t>(briefing.sources.size(), 1);
  for (const auto& source : briefing.sources) {
    const std::size_t usual = source.language->is_prose() ? kTriageProseBytes : kTriageCodeBytes;
    const std::size_t bytes = is_broad(briefing.request.message) ? share : std::min(usual, share);
    std::vector<Span> open;
    for (const auto& mark : briefing.drawn) {
      if (opens(mark) && mark.file == source.name) open.push_back(mark.span);
    }
    const bool fits = source.text.size() <= bytes;
    texts += (fits ? whole_view(source) : matching_view(source, query_of(briefing.request), open, bytes, run)).text;
  }
  return texts;
}

json::object rejection_data(const EditRecord& edit) {
  return {{"Request", json_or_null(edit.request)}, {"Targets", json_array(*edit.targets)}};
}

Result<AnnotatorAnswer> ask_annotator(model::Model& annotator, const Briefing& briefing, const Run& run) {
  const auto& config = briefing.services.config;
  const std::string_view language = briefing.sources.front().language->name;
  SecretMask secrets;
  const auto build = [&](std::size_t budget) -> Result<model::Request> {
    const json::object data{{"Request", briefing.request.message},
                            {"Language", language},
                            {"Prose", all_prose(briefing.sources)},
                            {"Texts", texts_for_triage(briefing, budget, run)},
                            {"Marks", marks_data(briefing.drawn, briefing.sources)},
                            {"History", history_data(briefing.request.history, kTriageHistoryBytes)},
                            {"Rejections", json_array(briefing.rejected, rejection_data)}};
    const auto system = STET_TRY(model::render_prompt(config, "edit/triage", data, annotator.info(), language));
    const auto user = STET_TRY(model::render_prompt(config, "edit/triage-request", data, annotator.info(), language));
    return model::Request{.purpose = "triage",
                          .system = secrets.mask(system),
                          .messages = {model::user_message(secrets.mask(user))},
                          .schema = triage_schema(briefing.sources.size() > 1),
                          .plain_instructions = "Answer with the JSON object alone.",
                          .max_output_tokens = config.annotation.max_tokens,
                          .temperature = config.annotation.temperature};
  };
  const auto reply = STET_TRY(model::ask_shrinking(annotator, config.edit.max_context_tokens, build, run));
  const bool called = reply.text.empty() && !reply.tool_calls.empty();
  return AnnotatorAnswer{secrets.unmask(called ? write_json(reply.tool_calls.front().arguments) : reply.text),
                         reply.usage};
}

std::vector<Result<AnnotatorAnswer>> ask_annotators(const Briefing& briefing, const Run& run) {
  const auto& settings = briefing.services.config.annotation;
  std::vector<model::Model*> annotators;
  for (const auto& name : settings.ensemble) annotators.push_back(briefing.services.models.named(name));
  if (annotators.empty()) annotators.push_back(briefing.services.models.annotator());
  std::erase(annotators, nullptr);

  const Run timed = run.within(settings.timeout);
  return fan_out(annotators, [&](model::Model* annotator) { return ask_annotator(*annotator, briefing, timed); });
}

bool within_fence(const fence::Mark& mark, const std::vector<fence::Mark>& drawn) {
  const auto reaches = [&](const fence::Mark& own) {
    return opens(own) && own.file == mark.file &&
           (alters(mark) ? own.span.overlaps(mark.span) : own.span.touches(mark.span));
  };
  return !opens(mark) || std::ranges::none_of(drawn, opens) || std::ranges::any_of(drawn, reaches);
}

/// One for each option that the annotator gave, or else one.
std::vector<Opinion> opinions_in(const TriageReply& reply, const Briefing& briefing) {
  std::set<std::size_t> options;
  for (const auto& annotation : reply.annotations) options.insert(annotation.option);
  if (options.size() > 1) options.erase(0);
  if (options.empty()) return {Opinion{}};
  std::vector<Opinion> opinions;
  for (const std::size_t option : options) {
    auto& opinion = opinions.emplace_back();
    for (const auto& annotation : reply.annotations) {
      if (annotation.option != 0 && annotation.option != option) continue;
      const auto mark = place_annotation(annotation, briefing.sources);
      const auto is_same = [&](const fence::Mark& other) { return same_mark(*mark, other); };
      if (!mark || !within_fence(*mark, briefing.drawn)) {
        const bool keeps = annotation.directive == fence::Directive::Keep;
        opinion.unresolved += keeps ? 0 : 1;
        opinion.lost_a_keep |= keeps;
      } else if (std::ranges::none_of(opinion.marks, is_same)) {
        opinion.marks.push_back(*mark);
      }
    }
  }
  return opinions;
}

Reading reading_of(std::vector<fence::Mark> marks) {
  // The last, as the marks that all options share tend to come first.
  const auto telling = std::find_if(marks.rbegin(), marks.rend(), opens);
  std::string label = telling == marks.rend() ? "" : telling->reason.empty() ? telling->target : telling->reason;
  return {std::move(label), std::move(marks)};
}

/// An annotator that marks text that is not there, and opens none that is, has not read the file.
bool has_read_the_text(const Opinion& opinion) {
  return std::ranges::any_of(opinion.marks, opens) || (opinion.unresolved == 0 && !opinion.lost_a_keep);
}

void weigh_replies(const std::vector<TriageReply>& replies, const Briefing& briefing, Triage& result) {
  const bool broad = is_broad(briefing.request.message);
  std::vector<Opinion> likeliest;
  std::vector<Opinion> others;
  std::vector<RequestType> types;
  for (const auto& reply : replies) {
    const auto opinions = opinions_in(reply, briefing);
    likeliest.push_back(opinions.front());
    result.unresolved += opinions.front().unresolved;
    if (others.empty()) others.assign(opinions.begin() + 1, opinions.end());
    if (reply.type && has_read_the_text(opinions.front())) types.push_back(*reply.type);
  }
  for (const RequestType type : types) {
    if (2 * std::ranges::count(types, type) > std::ssize(replies)) result.type = type;
  }
  const auto asks = [](const TriageReply& reply) { return !reply.questions.empty(); };
  if (2 * std::ranges::count_if(replies, asks) > std::ssize(replies)) {
    result.questions = std::ranges::find_if(replies, asks)->questions;
  }
  auto vote = vote_on(likeliest, broad);
  result.confidence = vote.confidence;
  result.readings.push_back(reading_of(std::move(vote.marks)));
  for (auto& other : others) {
    if (confidence_in(other, broad) > 0) result.readings.push_back(reading_of(std::move(other.marks)));
  }
}

}  // namespace

Result<Triage> triage(const Services& services, const Request& request, const Sources& sources,
                      const std::vector<fence::Mark>& drawn, const Run& run) {
  run.progress("triage", "Finding the place");
  const Briefing briefing{services, request, sources, drawn,
                          request.remembered ? recent_rejections(services) : std::vector<EditRecord>()};
  const auto answers = ask_annotators(briefing, run);
  STET_TRY(run.check());

  Triage result;
  std::vector<TriageReply> replies;
  for (const auto& answer : answers) {
    if (answer) {
      add_usage(result.spend, answer->usage);
      result.replies.push_back(answer->text);
      replies.push_back(read_triage_reply(answer->text, sources));
    } else {
      result.failure = answer.error().message;
    }
  }
  if (replies.empty()) {
    if (result.failure.empty()) result.failure = "there is no such model";
    return result;
  }
  if (!result.failure.empty()) run.notice("an annotator did not vote: " + std::exchange(result.failure, {}));
  weigh_replies(replies, briefing, result);
  return result;
}

}  // namespace stet::edit
