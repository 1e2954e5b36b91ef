#pragma once
#include <vector>

#include "frontends/shared/command.h"
#include "frontends/shared/job_parts.h"

namespace stet::cli {
/// In the order that the help lists them.
[[nodiscard]] std::vector<frontend::Command> all_commands(frontend::MoreChecks more_checks);
}  // namespace stet::cli
