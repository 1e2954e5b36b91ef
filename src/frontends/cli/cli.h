#pragma once
#include <string>
#include <vector>

#include "frontends/shared/command.h"
#include "frontends/shared/job_parts.h"

namespace stet::cli {
/// Runs the command that `words` name, from the CLI's own and `others`. Gives the exit code.
[[nodiscard]] int run(std::vector<std::string> words, std::vector<frontend::Command> others,
                      frontend::MoreChecks more_checks);
}  // namespace stet::cli
