// Section tools as small models call them: as `<tool_call>` text, with an argument left out or slightly wrong.
// A call is completed only where it can mean one thing. The rest is refused as usual, and goes back to the model.
#pragma once
#include <string_view>
#include <vector>

#include "core/reply/tool_calls.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/source.h"

namespace stet::edit {

/// Empty unless `text` is nothing but section tools: in whole `<tool_call>` blocks, or as the JSON that Stet asks for.
[[nodiscard]] std::vector<reply::ToolCall> written_section_calls(std::string_view text);

/// If the user opened just one section, which has no subsections, a call that names none or mistakes its level means
/// that one.
void aim_at_open_section(std::vector<reply::ToolCall>& calls, const Plan& plan, const Source& source);

}  // namespace stet::edit
