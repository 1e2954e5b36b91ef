// A tool is an operation, as MCP lists and calls it.
#pragma once
#include <span>

#include "frontends/operations/operation.h"

namespace stet::mcp {

using Tool = operations::Operation;

[[nodiscard]] std::span<const Tool* const> all_tools();

/// Its entry in `tools/list`.
[[nodiscard]] json::object listing_of(const Tool& tool);

/// Also refuses an unknown argument, since a misspelt `dryRun` would otherwise write. `arguments` is an object.
[[nodiscard]] operations::Outcome<operations::Encoded> call_tool(const Tool& tool, const json::value& arguments,
                                                                 const Services& services, const Run& run,
                                                                 operations::Agent& agent);

}  // namespace stet::mcp
