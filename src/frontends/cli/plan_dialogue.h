// What `stet edit` asks on a terminal before it generates.
#pragma once
#include <optional>
#include <string>

#include "frontends/shared/command.h"
#include "jobs/edit/edit.h"

namespace stet::cli {

/// The request with the user's answers to the Plan's questions. Nothing if none was answered.
[[nodiscard]] std::optional<std::string> ask_questions(frontend::Console& console, const edit::Plan& plan);
/// Lets the user correct the files that were found, choose among options, and accept, change or drop the model's marks.
/// False if the user quits.
[[nodiscard]] Result<bool> review_marks(const frontend::Invocation& invocation, edit::Plan& plan);

}  // namespace stet::cli
