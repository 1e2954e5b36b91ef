#include "jobs/review/input/questions.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "infra/workspace/listing.h"

namespace stet::review {
namespace {

constexpr std::size_t kPlannerDiffTokens = 1500;
constexpr std::size_t kPlannerPaths = 60;
constexpr std::size_t kMostOptions = 6;

/// Documents that the planner may ask for.
std::vector<std::string> other_documents(const Plan& plan, const std::vector<std::string>& files) {
  std::vector<std::string> names;
  for (const std::string& file : files) {
    const bool is_document = file.ends_with(".md") || file.ends_with(".rst") || file.ends_with(".sql");
    if (is_document && names.size() < kPlannerPaths &&
        std::ranges::count(plan.documents, file, &context::Document::path) == 0) {
      names.push_back(file);
    }
  }
  return names;
}

Result<std::vector<Question>> ask_planner(const Services& services, model::Model& model, const Plan& plan,
                                          const Run& run) {
  const config::Planning& settings = plan.change.config.planning;
  const auto files = STET_TRY(workspace::list_files(services.workspace));
  const json::object data{
      {"MaxQuestions", settings.max_questions},
      {"ChangeTypes", json_array(plan.change_types)},
      {"ChangedPaths", some_of(plan.change.paths(), kPlannerPaths)},
      {"Documents", json_array(plan.documents, [](const context::Document& document) { return document.path; })},
      {"OtherDocuments", json_array(other_documents(plan, files))},
      {"CustomInstructions", plan.instructions},
      {"Diff", shortened(text_of(batches_of(plan.pieces, kPlannerDiffTokens).front()), 8 * kPlannerDiffTokens)}};
  const std::string prompt = STET_TRY(model::render_prompt(plan.change.config, "review/plan", data, model.info()));
  const json::value reply = STET_TRY(model::ask_json(
      model, {.purpose = "planning", .messages = {model::user_message(prompt)}}, run.within(settings.timeout)));

  std::vector<Question> questions;
  for (const json::value& item : array_field(reply, "questions")) {
    Question question{item.is_string() ? std::string(item.get_string()) : string_field(item, "question").value_or(""),
                      strings_field(item, "options")};
    question.options.resize(std::min(question.options.size(), kMostOptions));
    if (!is_blank(question.text)) questions.push_back(std::move(question));
  }
  for (const std::string& file : strings_field(reply, "files")) {
    if (std::ranges::binary_search(files, file) &&
        std::ranges::count(plan.documents, file, &context::Document::path) == 0) {
      questions.push_back({.text = fmt::format("Show the reviewers {} too?", file), .file = file});
    }
  }
  questions.resize(std::min(questions.size(), settings.max_questions));
  return questions;
}

}  // namespace

std::vector<Question> planning_questions(const Services& services, Plan& plan, const Run& run) {
  const config::Planning& settings = plan.change.config.planning;
  if (plan.pieces.empty() || settings.max_questions == 0) return {};
  model::Model* model = services.models.small(settings.model);
  if (model == nullptr) {
    run.notice("Planning needs a model, so there are no questions.");
    return {};
  }
  run.progress("planning", "planning the review");
  const Spend before = run.budget->spent();
  auto questions = ask_planner(services, *model, plan, run);
  const Spend after = run.budget->spent();
  if (after.unpriced_calls == before.unpriced_calls) plan.measures.planning_dollars = after.dollars - before.dollars;
  if (!questions && run.check()) run.warn("The review goes on without planning: " + questions.error().message);
  return std::move(questions).value_or(std::vector<Question>{});
}

void add_answer(Plan& plan, const Question& question, std::string_view answer) {
  plan.instructions += fmt::format("{}Question: {}\nThe author's answer: {}", plan.instructions.empty() ? "" : "\n\n",
                                   question.text, plan.mask.mask(answer));
  plan.measures.had_instructions = true;
}

void add_context_file(Plan& plan, const Snapshot& file) {
  plan.documents.push_back({context::Role::CustomFiles, file.name, plan.mask.mask(file.text)});
  plan.measures.context_files = plan.documents.size();
}

}  // namespace stet::review
