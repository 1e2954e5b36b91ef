#pragma once
#include <string_view>

#include "frontends/shared/console.h"

namespace stet::cli {
/// Prints a unified diff: plain into a pipe, and on a terminal in colour, with the changed words picked out
/// and very long lines abridged.
void print_diff(frontend::Console& console, std::string_view diff);
}  // namespace stet::cli
