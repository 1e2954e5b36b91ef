#include "jobs/edit/generate/written_edits.h"

#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "jobs/edit/generate/near_misses.h"

namespace stet::edit {
namespace {

void unmask_strings(json::value& value, const SecretMask& secrets) {
  if (json::string* text = value.if_string()) {
    *text = secrets.unmask(*text);
  } else if (json::array* items = value.if_array()) {
    for (json::value& item : *items) unmask_strings(item, secrets);
  } else if (json::object* members = value.if_object()) {
    for (auto& member : *members) unmask_strings(member.value(), secrets);
  }
}

/// A small model may list its tools again before it calls one, and their schemas would read as broken edits.
std::string after_tool_list(const std::string& text) {
  static const Regex list(R"((?s)\A\s*<tools>.*?</tools>\s*(?=<tool_call>))");
  const auto match = list.search(text);
  return text.substr(match ? (*match)[0].size() : 0);
}

}  // namespace

WrittenEdits edits_in(const model::Reply& reply, const SecretMask& secrets) {
  const std::string text = after_tool_list(reply.text);
  std::vector<reply::ToolCall> calls;
  for (const model::ToolCall& call : reply.tool_calls) {
    if (call.arguments.is_string()) return {.transcript = std::string(call.arguments.get_string())};
    if (!call.arguments.is_object()) return {.transcript = text};
    calls.push_back({call.name, call.arguments});
    // Calls are read by their arguments, and only this one's name says that its text is whole.
    if (call.name == "write_file") calls.back().arguments.get_object().emplace("tool", call.name);
  }
  const bool is_written = calls.empty();
  if (is_written) calls = written_section_calls(text);
  const std::string_view words = is_written ? "" : trim(text);
  const json::value joined = reply::join_tool_calls(calls, words);
  if (joined.is_null()) return {.transcript = text};
  for (reply::ToolCall& call : calls) unmask_strings(call.arguments, secrets);
  return {std::move(calls), write_json(joined), std::string(words)};
}

}  // namespace stet::edit
