// The planner: a small model that looks at a Plan and asks what the reviewers would need to know.
#pragma once
#include <string>
#include <vector>

#include "jobs/review/input/plan.h"

namespace stet::review {

struct Question {
  std::string text;
  std::vector<std::string> options;  ///< Empty for an open question.
  std::string file;                  ///< If set, it asks whether to add this file of the workspace.
};

/// At most `planning.maxQuestions`. A planner that fails or passes `planning.timeout` warns, and asks nothing.
[[nodiscard]] std::vector<Question> planning_questions(const Services& services, Plan& plan, const Run& run);

void add_answer(Plan& plan, const Question& question, std::string_view answer);
void add_context_file(Plan& plan, const Snapshot& file);

}  // namespace stet::review
