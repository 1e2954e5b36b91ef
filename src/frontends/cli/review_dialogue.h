#pragma once
#include "frontends/shared/command.h"
#include "jobs/review/review.h"

namespace stet::cli {
/// Asks the planner's questions, and for further files, and adds the answers to the plan. Silence for
/// `planning.timeout` ends the dialogue. Fails only when interrupted.
[[nodiscard]] Result<> plan_with_user(const frontend::Invocation& invocation, review::Plan& plan);
}  // namespace stet::cli
