#include "frontends/cli/review_dialogue.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/cli/review_view.h"
#include "infra/workspace/workspace.h"
#include "jobs/review/review.h"

namespace stet::cli {
namespace {

void add_planned_file(const frontend::Invocation& invocation, review::Plan& plan, const Result<Snapshot>& file) {
  if (!file) return invocation.console.error(file.error());
  review::add_context_file(plan, *file);
}

/// False once the user has stopped answering.
bool put_question(const frontend::Invocation& invocation, review::Plan& plan, const review::Question& question,
                  std::size_t number) {
  frontend::Console& console = invocation.console;
  console.note(fmt::format("\n{}. {}", number, question.text), frontend::Style::Bold);
  for (std::size_t i = 0; i < question.options.size(); ++i) {
    console.note(fmt::format("   {}) {}", i + 1, question.options[i]));
  }
  const std::string_view prompt = !question.file.empty()     ? "   [y/N] "
                                  : question.options.empty() ? "   Answer, or Enter to skip: "
                                                             : "   A number, your own answer, or Enter to skip: ";
  const auto typed = console.ask_line(prompt, plan.change.config.planning.timeout);
  if (!typed) return false;
  const std::string_view answer = trim(*typed);
  if (!question.file.empty()) {
    if (to_lower(answer).starts_with('y')) {
      add_planned_file(invocation, plan, invocation.services.workspace.read(question.file));
    }
  } else if (!answer.empty()) {
    const std::size_t option = parse_count(answer).value_or(0) - 1;
    review::add_answer(plan, question, option < question.options.size() ? question.options[option] : answer);
  }
  return true;
}

bool ask_for_files(const frontend::Invocation& invocation, review::Plan& plan) {
  invocation.console.note("");
  while (const auto typed = invocation.console.ask_line("Another file for context, or Enter to go on: ",
                                                        plan.change.config.planning.timeout)) {
    if (is_blank(*typed)) return true;
    add_planned_file(invocation, plan, invocation.services.workspace.read_typed(trim(*typed)));
  }
  return false;
}

}  // namespace

Result<> plan_with_user(const frontend::Invocation& invocation, review::Plan& plan) {
  if (plan.pieces.empty()) return {};
  note_context(invocation.console, plan);
  const auto questions = review::planning_questions(invocation.services, plan, invocation.run);
  STET_TRY(invocation.run.check());
  bool answering = true;
  for (std::size_t i = 0; answering && i < questions.size(); ++i) {
    answering = put_question(invocation, plan, questions[i], i + 1);
  }
  answering = answering && ask_for_files(invocation, plan);
  STET_TRY(invocation.run.check());
  if (!answering) invocation.run.notice("No answer, so the review goes on with what it has.");
  return {};
}

}  // namespace stet::cli
