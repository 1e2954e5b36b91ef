#include "jobs/review/panel/prompt.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/base/embedded.h"
#include "core/base/strings.h"
#include "core/base/template.h"
#include "infra/context/budget.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"

namespace stet::review {
namespace {

/// Reviewers skim a longer diff, however large their window.
constexpr std::size_t kMostDiffTokens = 32'000;
constexpr std::size_t kTemplateTokens = 800;
constexpr std::size_t kTypicalReplyTokens = 1500;

/// In the order of context::Role.
constexpr std::array<std::string_view, 9> kRoleVariables{"Rules",         "Architecture",    "README",
                                                         "DesignDocs",    "RelevantDocs",    "RelatedTests",
                                                         "CustomContext", "EnclosingBlocks", "SearchHits"};

const json::value& reply_schema() {
  static const json::value schema = parse_json(embedded_file("prompts/review/reply.schema.json").value()).value();
  return schema;
}

/// What `truncationOrder` does not name goes last, except for search hits, which go first.
int priority_of(context::Role role, const config::Context& settings) {
  const auto& order = settings.truncation_order;
  const auto rank = static_cast<int>(std::ranges::find(order, name_of(role)) - order.begin());
  if (rank < std::ssize(order)) return rank;
  return role == context::Role::SearchHits ? -1 : role == context::Role::Rules ? rank + 1 : rank;
}

/// Adds each role's variable to `data`, and gives what was cut.
context::Fitted add_context(const Plan& plan, Pieces pieces, std::size_t most_tokens, json::object& data) {
  std::vector<context::Role> roles;
  std::vector<context::Part> parts;
  const auto add = [&](context::Role role, const std::string& name, const std::string& text) {
    const bool whole = role == context::Role::EnclosingBlocks || role == context::Role::SearchHits;
    roles.push_back(role);
    parts.push_back({name, text, priority_of(role, plan.change.config.context),
                     whole ? context::Part::Fit::Whole : context::Part::Fit::Cut});
  };
  for (const auto& [role, path, text] : plan.documents) add(role, path, text);
  std::set<std::string_view> shown;
  std::size_t block_tokens = 0;
  for (const Piece& piece : pieces) {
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
    }
  }
  for (std::size_t role = 0; role < texts.size(); ++role) data[kRoleVariables[role]] = join(texts[role], "\n\n");
  return fitted;
}

Result<Assignment> assignment_of(const Plan& plan, model::Model& reviewer) {
  const std::size_t most_context = plan.change.config.context.max_context_tokens;
  const std::size_t fixed =
      kTemplateTokens + context::tokens_in(plan.instructions) + context::tokens_in(plan.description);
  const std::size_t window = model::prompt_budget(reviewer, kMostDiffTokens + most_context + fixed);
  const std::size_t room = window - std::min(window, fixed);
  Assignment assignment{.reviewer = &reviewer};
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

Result<Prompt> prompt_for(const Plan& plan, const model::ModelInfo& reader, Pieces pieces,
                          std::size_t most_context_tokens) {
  const config::Config& config = plan.change.config;
  const std::string diff(trim_end(text_of(pieces)));
  json::object data{{"Diff", diff},
                    {"CustomInstructions", plan.instructions},
                    {"Description", plan.description},
                    {"ChangeTypes", json_array(plan.change_types)},
                    {"ChangedPaths", json_array(plan.change.paths())},
                    {"BaseRef", plan.change.base_ref},
                    {"TargetRef", plan.change.target_ref},
                    {"Partial", pieces.size() < plan.pieces.size()}};
  const context::Fitted fitted = add_context(plan, pieces, most_context_tokens, data);
  const auto own = config.review.templates.find(reader.provider);
  std::string text =
      STET_TRY(own == config.review.templates.end() ? model::render_prompt(config, "review/review", data, reader)
                                                    : model::render_prompt(own->second, data));
  // A template that forgot the diff would get a clean review of nothing.
  if (!text.contains(diff)) text.append("\n\n").append(diff);
  text.append("\n\n").append(trim(embedded_file("prompts/review/contract.md").value()));
  return Prompt{
      .pieces = pieces,
      .request = {.purpose = "review",
                  .messages = {model::user_message(text)},
                  .schema = reply_schema(),
                  .plain_instructions = "Answer with one JSON object, in the form that the request describes."},
      .tokens = context::tokens_in(text),
      .context_tokens = fitted.tokens,
      .cuts = fitted.report()};
}

Result<std::vector<Assignment>> assignments_of(const Services& services, const Plan& plan) {
  std::vector<Assignment> assignments;
  for (model::Model* reviewer : services.models.enabled()) {
    assignments.push_back(STET_TRY(assignment_of(plan, *reviewer)));
  }
  return assignments;
}

}  // namespace stet::review
