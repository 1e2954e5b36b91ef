#include "jobs/edit/plan/triage.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/glob.h"
#include "core/base/secrets.h"
#include "infra/config/config.h"
#include "infra/context/lookup_loop.h"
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
constexpr std::size_t kWholeProseBytes = 3800;
constexpr std::size_t kTriageProseBytes = 1800;
constexpr std::size_t kTriageCodeBytes = 12'000;
constexpr std::size_t kGuessedFileBytes = 1600;
constexpr std::size_t kFileListBytes = 3000;
constexpr std::size_t kTriageHistoryBytes = 1200;

struct Briefing {
  const Services& services;
  const Request& request;
  const FileScope& scope;
  const Sources& sources;
  const std::vector<fence::Mark>& drawn;
  std::vector<EditRecord> rejected;
};

struct AnnotatorAnswer {
  std::string text;
  model::Usage usage;
  std::vector<context::Lookup> lookups;
  bool saw_all = true;
};

/// The number comes last, so that a small model has said and quoted what it is after by the time that it picks one.
json::value triage_schema(bool names_files) {
  const json::value text = text_schema();
  json::object mark{{"reason", text}};
  if (names_files) mark["file"] = text;
  mark["quote"] = text;
  mark["block"] = text;
  mark["directive"] = choice_schema({"MODIFY", "DELETE", "ADD", "KEEP", "REWRITE"});
  return closed_object({{"type", choice_schema({"NEW", "ADD", "MODIFY", "DELETE", "QUESTION"})},
                        {"marks", list_schema(closed_object(mark))},
                        {"actionable", json::object{{"type", "boolean"}}},
                        {"questions", list_schema(text)}});
}

View view_for_triage(const Briefing& briefing, std::size_t index, std::size_t share, const Run& run) {
  const Source& source = briefing.sources[index];
  const std::string& message = briefing.request.message;
  const bool is_prose = source.language->is_prose();
  std::size_t bytes = is_prose ? kTriageProseBytes : kTriageCodeBytes;
  if (is_prose && source.text.size() <= kWholeProseBytes) bytes = kWholeProseBytes;
  if (index >= briefing.scope.named) bytes = kGuessedFileBytes;
  // To find every place, it has to see them. What is marked whole anyway, or by its uses, it need not read.
  const bool seeks_places = is_broad(message) && !covers_whole(message) && briefing.scope.uses.empty();
  bytes = seeks_places && index < briefing.scope.sure ? share : std::min(bytes, share);
  if (source.text.size() <= bytes) return whole_view(source, Numbers::OnBlocks);
  std::vector<Span> open;
  for (const auto& mark : briefing.drawn) {
    if (opens(mark) && mark.file == source.name) open.push_back(mark.span);
  }
  return matching_view(source, query_of(briefing.request), open, bytes, run, Numbers::OnBlocks);
}

/// Those nearest the root, if not all fit.
std::string file_list(const Briefing& briefing) {
  auto names = names_in_reach(briefing.scope, briefing.request);
  std::ranges::stable_sort(names, {}, [](const std::string& name) { return std::ranges::count(name, '/'); });
  std::string list;
  for (std::size_t left = names.size(); const std::string& name : names) {
    if (list.size() > kFileListBytes) return fmt::format("{}and {} more\n", list, left);
    list += name + "\n";
    --left;
  }
  return list;
}

json::object rejection_data(const EditRecord& edit) {
  return {{"Request", json_or_null(edit.request)}, {"Targets", json_array(*edit.targets)}};
}

Result<AnnotatorAnswer> ask_annotator(model::Model& annotator, const Briefing& briefing, const Run& run) {
  const auto& [services, request, scope, sources, drawn, rejected] = briefing;
  const auto& config = services.config;
  const std::string_view language = sources.empty() ? "" : sources.front().language->name;
  const bool names_files = scope.is_open || sources.size() > 1;
  const std::size_t budget = model::prompt_budget(annotator, config.edit.max_context_tokens);
  bool saw_all = true;
  SecretMask secrets;
  const auto build = [&](std::size_t tokens) -> Result<model::Request> {
    std::string texts;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const View view = view_for_triage(briefing, index, room_for_files(tokens) / sources.size(), run);
      texts += view.text;
      saw_all = saw_all && (index >= scope.sure || bytes_in(view.shown) == sources[index].text.size());
    }
    const json::object data{{"Request", request.message},
                            {"Language", language},
                            {"Prose", all_prose(sources)},
                            {"Texts", texts},
                            {"SeesAll", saw_all},
                            {"Files", file_list(briefing)},
                            {"NamesFiles", names_files},
                            {"Renamed", scope.uses.empty() ? "" : renamed_in(request.message).value_or("")},
                            {"Marks", marks_data(drawn, sources)},
                            {"History", history_data(request.history, kTriageHistoryBytes)},
                            {"Rejections", json_array(rejected, rejection_data)}};
    const auto system = STET_TRY(model::render_prompt(config, "edit/triage", data, annotator.info(), language));
    const auto user = STET_TRY(model::render_prompt(config, "edit/triage-request", data, annotator.info(), language));
    return model::Request{.purpose = "triage",
                          .system = secrets.mask(system),
                          .messages = {model::user_message(secrets.mask(user))},
                          .schema = triage_schema(names_files),
                          .plain_instructions = "Answer with the JSON object alone.",
                          .max_output_tokens = config.annotation.max_tokens,
                          .temperature = config.annotation.temperature};
  };
  // With all that it may mark in sight, look-ups would only distract a small model.
  if (!scope.is_open) STET_TRY(build(budget));
  context::LookingModel looking(annotator, scope.tree, secrets, "triage");
  const auto reply =
      STET_TRY(model::ask_shrinking(scope.is_open || !saw_all ? looking : annotator, budget, build, run));
  const bool called = reply.text.empty() && !reply.tool_calls.empty();
  return AnnotatorAnswer{secrets.unmask(called ? write_json(reply.tool_calls.front().arguments) : reply.text),
                         reply.usage, looking.lookups(), saw_all};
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

/// A mark on all of a folder or a glob, or on all with no file, stands for one on each such file.
void spread_over_files(std::vector<Annotation>& annotations, const Sources& sources) {
  std::vector<Annotation> spread;
  for (const Annotation& annotation : annotations) {
    const std::size_t before = spread.size();
    for (const Source& source : sources) {
      if (!annotation.is_whole_file ||
          !glob_matches(annotation.file.empty() ? "**" : "/" + annotation.file, source.name))
        continue;
      spread.push_back(annotation);
      spread.back().file = source.name;
    }
    if (spread.size() == before) spread.push_back(annotation);
  }
  annotations = std::move(spread);
}

std::vector<Snapshot> files_opened_by(const std::vector<TriageReply>& replies, const Briefing& briefing) {
  std::set<std::string> paths;
  for (const TriageReply& reply : replies) {
    for (const Annotation& annotation : reply.annotations) paths.insert(annotation.file);
  }
  std::vector<Snapshot> opened;
  for (const std::string& path : paths) {
    for (Snapshot& file : files_to_open(briefing.services, briefing.scope, briefing.request, path)) {
      if (std::ranges::count(opened, file.name, &Snapshot::name) == 0) opened.push_back(std::move(file));
    }
  }
  return opened;
}

void weigh_replies(const std::vector<TriageReply>& replies, const Briefing& briefing, Triage& result) {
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
  auto vote = vote_on(likeliest);
  result.confidence = vote.confidence;
  result.readings.push_back(reading_of(std::move(vote.marks)));
  for (auto& other : others) {
    if (confidence_in(other) > 0) result.readings.push_back(reading_of(std::move(other.marks)));
  }
}

}  // namespace

Result<Triage> triage(const Services& services, const Request& request, const FileScope& scope, const Sources& sources,
                      const std::vector<fence::Mark>& drawn, const Run& run) {
  run.progress("triage", "Finding the place");
  const Briefing briefing{services, request,
                          scope,    sources,
                          drawn,    request.remembered ? recent_rejections(services) : std::vector<EditRecord>()};
  const auto answers = ask_annotators(briefing, run);
  STET_TRY(run.check());

  Triage result;
  std::vector<TriageReply> replies;
  for (const auto& answer : answers) {
    if (answer) {
      add_usage(result.spend, answer->usage);
      result.lookups.insert(result.lookups.end(), answer->lookups.begin(), answer->lookups.end());
      result.saw_all = result.saw_all && answer->saw_all;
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
  result.opened = files_opened_by(replies, briefing);
  Sources all = sources;
  for (const Snapshot& file : result.opened) all.emplace_back(file);
  for (TriageReply& reply : replies) spread_over_files(reply.annotations, all);
  weigh_replies(replies, {services, request, scope, all, drawn, {}}, result);
  return result;
}

}  // namespace stet::edit
