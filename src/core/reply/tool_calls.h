// Tool calls that arrive apart from a reply's text, with their arguments already parsed.
#pragma once
#include <span>
#include <string>
#include <string_view>

#include "core/base/json.h"
#include "core/reply/reply.h"

namespace stet::reply {

struct ToolCall {
  std::string name;
  json::value arguments;  ///< An object.
};

/// The edits that the calls ask for, in order. `explanation` goes with section tools that bring none of their own.
[[nodiscard]] ParsedReply read_tool_calls(std::span<const ToolCall> calls, std::string_view explanation,
                                          std::string_view default_file, const IsFile& is_file);

/// The calls as one value: {doc_tools, explanation} if any is a section tool, or else a list of their arguments.
/// Null if there is nothing in them.
[[nodiscard]] json::value join_tool_calls(std::span<const ToolCall> calls, std::string_view explanation);

}  // namespace stet::reply
