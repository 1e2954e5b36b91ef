#include "jobs/review/panel/prompt.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/base/embedded.h"
#include "core/base/strings.h"
#include "core/base/template.h"
#include "core/outline/language.h"
#include "infra/context/budget.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "infra/system/environment.h"

namespace stet::review {
namespace {

/// Reviewers skim a longer diff, however large their window.
constexpr std::size_t kMostDiffTokens = 32'000;
constexpr std::size_t kTemplateTokens = 1200;
constexpr std::size_t kTypicalReplyTokens = 1500;
constexpr std::size_t kMostEarlierFindings = 30;

/// In the order of context::Role.
constexpr std::array<std::string_view, 9> kRoleVariables{"Rules",         "Architecture",    "README",
                                                         "DesignDocs",    "RelevantDocs",    "RelatedTests",
                                                         "CustomContext", "EnclosingBlocks", "SearchHits"};

/// What a template has before this is the same in each call, and goes in the system prompt, which providers cache.
/// It is random, so that no text under review can hold it.
const std::string& cache_break() {
  static const std::string mark = random_hex(16);
  return mark;
}

json::value schema_named(std::string_view name) {
  return parse_json(embedded_file(fmt::format("prompts/review/{}.schema.json", name)).value()).value();
}

/// What `truncationOrder` does not name goes last: search hits, then the rest, then rules.
int priority_of(context::Role role, const config::Context& settings) {
  const auto& order = settings.truncation_order;
  const auto rank = static_cast<int>(std::ranges::find(order, name_of(role)) - order.begin());
  if (rank < std::ssize(order) || role == context::Role::SearchHits) return rank;
  return rank + (role == context::Role::Rules ? 2 : 1);
}

/// Adds each role's variable to `data`, and notes in `prompt` what went in and what was cut.
void add_context(const Plan& plan, std::size_t most_tokens, json::object& data, Prompt& prompt) {
  std::vector<context::Role> roles;
  std::vector<context::Part> parts;
  const auto add = [&](context::Role role, const std::string& name, const std::string& text) {
    const bool whole = role == context::Role::EnclosingBlocks || role == context::Role::SearchHits;
    roles.push_back(role);
    parts.push_back({name, text, priority_of(role, plan.change.config.context),
                     whole ? context::Part::Fit::Whole : context::Part::Fit::Cut});
  };
  for (const auto& [role, path, text, note] : plan.documents)
    add(role, note.empty() ? path : path + " (" + note + ")", text);
  std::set<std::string_view> shown;
  std::size_t block_tokens = 0;
  for (const Piece& piece : prompt.pieces) {
    if (piece.block.empty() || !shown.insert(piece.block_title).second) continue;
    block_tokens += context::tokens_in(piece.block);
    if (block_tokens > most_tokens / 2) break;
    add(context::Role::EnclosingBlocks, piece.block_title, piece.block);
  }
  context::Fitted fitted = context::fit_to_budget(std::move(parts), most_tokens);
  std::array<std::vector<std::string>, kRoleVariables.size()> texts;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const context::Part& part = fitted.parts[i];
    if (!part.text.empty()) {
      texts[std::to_underlying(roles[i])].push_back(part.name + ":\n" + fenced(trim_end(part.text)));
      // An excerpt is named by its lines, without the note that follows them.
      const std::size_t note =
          part.fit == context::Part::Fit::Whole ? part.name.find(" (", part.name.find(':')) : std::string::npos;
      prompt.context.push_back({std::string(name_of(roles[i])), part.name.substr(0, note)});
    }
  }
  for (std::size_t role = 0; role < texts.size(); ++role) data[kRoleVariables[role]] = join(texts[role], "\n\n");
  prompt.context_tokens = fitted.tokens;
  prompt.cuts = fitted.report();
}

/// Of the files that the models see, the one with most of the diff first.
std::vector<std::string> languages_of(const Plan& plan) {
  std::vector<std::size_t> file_tokens(plan.change.files.size());
  for (const Piece& piece : plan.pieces) file_tokens[piece.file] += piece.tokens;
  std::map<std::string_view, std::size_t> tokens;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < file_tokens.size(); ++i) {
    if (file_tokens[i] == 0) continue;
    const ChangedFile& file = plan.change.files[i];
    const std::string_view name =
        outline::language_of(file.diff.path, file.after ? *file.after : std::string_view()).name;
    if (!tokens.contains(name)) names.emplace_back(name);
    tokens[name] += file_tokens[i];
  }
  std::ranges::stable_sort(names, std::greater(), [&](std::string_view name) { return tokens.at(name); });
  return names;
}

Result<std::string> language_notes(const Plan& plan, const model::ModelInfo& reader,
                                   const std::vector<std::string>& languages) {
  std::vector<std::string> notes;
  for (const std::string_view language : languages) {
    std::string note = STET_TRY(model::render_prompt(plan.change.config, "review/language",
                                                     json::object{{"Language", language}}, reader, language));
    if (!is_blank(note) && std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
  }
  return join(notes, "\n");
}

json::array lessons_data(const Plan& plan) {
  return json_array(plan.memory.lessons, [](const Lesson& lesson) {
    return json::object{{"File", lesson.file}, {"Finding", lesson.finding}, {"Why", lesson.why}};
  });
}

/// What reviewers are told of earlier reviews, whatever their template.
Result<std::string> memory_text(const Plan& plan, const model::ModelInfo& reader) {
  json::array open;
  for (const Finding* finding : plan.memory.last ? plan.memory.last->all_findings() : std::vector<const Finding*>()) {
    if (finding->is_builtin() || finding->verdict == Verdict::Rejected || open.size() == kMostEarlierFindings) continue;
    open.emplace_back(json::object{
        {"Id", finding->id}, {"Place", finding->place()}, {"Description", shortened(finding->description, 400)}});
  }
  const json::object data{
      {"Lessons", lessons_data(plan)}, {"Open", open}, {"OnlyNew", plan.memory.whole_branch.has_value()}};
  return model::render_prompt(plan.change.config, "review/memory", data, reader);
}

/// `text` is a rendered template, and `contract` says how to answer.
model::Request request_of(std::string purpose, std::string_view contract, std::string_view text, json::value schema) {
  const std::size_t end = text.find(cache_break());
  const std::string_view shared = end == std::string_view::npos ? "" : text.substr(0, end);
  const std::string rest = replace_all(text.substr(shared.size()), cache_break(), "");
  return {.purpose = std::move(purpose),
          .system = std::string(trim(fmt::format("{}\n\n{}", trim(contract), trim(shared)))),
          .messages = {model::user_message(std::string(trim(rest)))},
          .schema = std::move(schema),
          .plain_instructions = "Answer with one JSON object, in the form described above."};
}

/// All of the diff if it fits. Else as much as does, starting with the files of the findings.
std::vector<Piece> pieces_around(const Plan& plan, std::span<Finding* const> findings, std::size_t most_tokens) {
  std::vector<const Piece*> order;
  order.reserve(plan.pieces.size());
  for (const Piece& piece : plan.pieces) order.push_back(&piece);
  std::ranges::stable_partition(order, [&](const Piece* piece) {
    return std::ranges::count(findings, plan.change.files[piece->file].diff.path, &Finding::file) > 0;
  });
  std::vector<Piece> pieces;
  for (const Piece* piece : order) {
    if (piece->tokens > most_tokens) break;
    most_tokens -= piece->tokens;
    pieces.push_back(*piece);
  }
  return pieces;
}

json::object claim_data(const Finding& finding, std::size_t number) {
  return {{"Number", number},
          {"Place", finding.place()},
          {"Removed", finding.removed},
          {"Code", shortened(finding.own_lines(), 2000)},
          {"Claims", json_array(finding.sources, [](const Source& source) {
             return shortened(trim(source.description + ' ' + source.failure), 1500);
           })}};
}

Result<Assignment> assignment_of(const Plan& plan, model::Model& reviewer) {
  const std::size_t most_context = plan.change.config.context.max_context_tokens;
  const std::size_t fixed = kTemplateTokens + context::tokens_in(STET_TRY(memory_text(plan, reviewer.info()))) +
                            context::tokens_in(plan.instructions) + context::tokens_in(plan.description);
  const std::size_t window = model::prompt_budget(reviewer, kMostDiffTokens + most_context + fixed);
  const std::size_t room = window - std::min(window, fixed);
  Assignment assignment{.name = reviewer.info().provider, .reviewer = &reviewer};
  for (const Pieces batch :
       batches_of(plan.pieces, std::min(kMostDiffTokens, room - std::min(room / 3, most_context)))) {
    const std::size_t left = room - std::min(room, tokens_of(batch));
    assignment.prompts.push_back(STET_TRY(prompt_for(plan, reviewer.info(), batch, std::min(left, most_context))));
    if (const auto dollars = reviewer.estimate_cost(assignment.prompts.back().tokens, kTypicalReplyTokens)) {
      assignment.dollars = assignment.dollars.value_or(0) + *dollars;
    }
  }
  return assignment;
}

}  // namespace

std::string Prompt::text() const { return request.system + "\n\n" + request.messages.front().text; }

Result<Prompt> prompt_for(const Plan& plan, const model::ModelInfo& reader, Pieces pieces,
                          std::size_t most_context_tokens) {
  const config::Config& config = plan.change.config;
  const std::string diff(trim_end(text_of(pieces)));
  const auto languages = languages_of(plan);
  json::object data{{"Diff", diff},
                    {"CacheBreak", cache_break()},
                    {"Languages", json_array(languages)},
                    {"LanguageNotes", STET_TRY(language_notes(plan, reader, languages))},
                    {"CustomInstructions", plan.instructions},
                    {"Description", plan.description},
                    {"ChangeTypes", json_array(plan.change_types)},
                    {"ChangedPaths", json_array(plan.change.paths())},
                    {"BaseRef", plan.change.base_ref},
                    {"TargetRef", plan.change.target_ref},
                    {"Partial", pieces.size() < plan.pieces.size()}};
  Prompt prompt{.pieces = pieces};
  add_context(plan, most_context_tokens, data, prompt);
  const auto own = config.review.templates.find(reader.provider);
  std::string text = STET_TRY(own == config.review.templates.end()
                                  ? model::render_prompt(config, "review/review", data, reader, languages.front())
                                  : model::render_prompt(own->second, data));
  // A template that forgot the diff would get a clean review of nothing.
  if (!text.contains(diff)) text.append("\n\n").append(diff);
  text.append("\n\n").append(STET_TRY(memory_text(plan, reader)));
  prompt.request =
      request_of("review", embedded_file("prompts/review/contract.md").value(), text, schema_named("reply"));
  prompt.tokens = context::tokens_in(prompt.text());
  return prompt;
}

Result<model::Request> verification_request(const Plan& plan, const model::ModelInfo& reader,
                                            std::span<Finding* const> findings, std::size_t most_tokens) {
  const std::vector<Piece> pieces = pieces_around(plan, findings, most_tokens / 2);
  json::array claims;
  for (const Finding* finding : findings) claims.emplace_back(claim_data(*finding, claims.size() + 1));
  json::object data{{"Diff", trim_end(text_of(pieces))},
                    {"Partial", pieces.size() < plan.pieces.size() || plan.memory.whole_branch.has_value()},
                    {"CustomInstructions", plan.instructions},
                    {"CacheBreak", cache_break()},
                    {"Findings", claims}};
  Prompt prompt{.pieces = pieces};
  add_context(plan, std::min(most_tokens / 3, plan.change.config.context.max_context_tokens), data, prompt);
  const std::string text = STET_TRY(model::render_prompt(plan.change.config, "review/verify", data, reader));
  return request_of("verify", "", text, schema_named("verdicts"));
}

Result<std::vector<Assignment>> assignments_of(const Services& services, const Plan& plan) {
  std::vector<Assignment> assignments;
  for (model::Model* reviewer : services.models.enabled()) {
    const Assignment first = STET_TRY(assignment_of(plan, *reviewer));
    for (std::size_t sample = 1; sample <= plan.samples; ++sample) {
      assignments.push_back(first);
      if (plan.samples > 1) assignments.back().name += fmt::format("#{}", sample);
    }
  }
  return assignments;
}

}  // namespace stet::review
