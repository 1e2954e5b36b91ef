// A tool is an operation, as MCP lists and calls it.
#pragma once
#include <span>

#include "frontends/operations/operation.h"

namespace stet::mcp {

using Tool = operations::Operation;
using ToolOutcome = operations::Outcome<operations::Encoded>;

[[nodiscard]] std::span<const Tool* const> all_tools();

/// Whether the rest of a long answer is kept, since running the tool again could cost money and give another.
[[nodiscard]] inline bool takes_cursor(const Tool& tool) { return tool.effect == operations::Effect::Consults; }

/// Its entry in `tools/list`.
[[nodiscard]] json::object listing_of(const Tool& tool);

/// Also refuses an unknown argument, since a misspelt `dryRun` would otherwise write. `arguments` is an object.
[[nodiscard]] ToolOutcome call_tool(const Tool& tool, json::value arguments, const Services& services, const Run& run,
                                    operations::Agent& agent);

}  // namespace stet::mcp
