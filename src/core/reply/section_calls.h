// Section tools as models spell them: the `doc_tools` of a reply.
#pragma once
#include <expected>
#include <string_view>

#include "core/base/json.h"
#include "core/reply/reply.h"

namespace stet::reply {

/// Whether `action` is one of "update_section", "replace_section" and the rest.
[[nodiscard]] bool is_section_action(std::string_view action);
/// Reads one member of `doc_tools`. The refusal names the field; the caller sets its index and file.
[[nodiscard]] std::expected<SectionTool, Refusal> read_section_tool(const json::value& tool);

}  // namespace stet::reply
