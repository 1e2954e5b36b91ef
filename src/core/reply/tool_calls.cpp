#include "core/reply/tool_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/reply/arguments.h"
#include "core/reply/scanner.h"
#include "core/reply/section_calls.h"

namespace stet::reply {
namespace {

/// Gives true if it has refused the call.
bool is_contradicted(Scanner& scanner, const json::object& arguments, std::string_view tool, CallKind kind) {
  const std::string fault = contradiction_in(arguments, tool, kind);
  return !fault.empty() &&
         scanner.refuse(RefusalCode::Malformed, "a call " + fault,
                        "Give only the path, with the old text and the new as they are, or with the whole file.");
}

bool add_section_tool(Scanner& scanner, const json::value& call, std::string_view action) {
  json::value named = call;
  if (named.is_object() && is_section_action(action)) named.get_object().emplace("action", action);
  auto tool = read_section_tool(named);
  if (!tool) return scanner.refuse(tool.error().code, tool.error().message, tool.error().hint);
  scanner.add(std::move(*tool));
  return true;
}

bool add_pair(Scanner& scanner, const json::object& arguments, std::string_view tool, std::string old_text) {
  auto new_text = text_among(arguments, kNewKeys);
  if (!new_text) {
    return scanner.refuse(RefusalCode::Malformed, "an edit has an old text but no new one",
                          "Give both old_string and new_string. To delete, make new_string empty.");
  }
  if (is_contradicted(scanner, arguments, tool, CallKind::Replacement)) return true;
  PairEdit pair{std::move(old_text), std::move(*new_text), true};
  pair.expected_count = count_among(arguments, " expectedreplacements count ");
  pair.hints.every_fit = pair.expected_count > 1 || flag_among(arguments, kEveryKeys) == true;
  pair.hints.start_line = count_among(arguments, " startline ");
  scanner.add(std::move(pair));
  return true;
}

/// A call that is named as an edit and has a text or a place, but in arguments that are not known here.
bool is_unknown_edit(const json::object& arguments, std::string_view tool) {
  const auto is_named = [&](std::string_view verb) { return tool.contains(verb); };
  return std::ranges::any_of(split("edit replace write append patch delete remove", ' '), is_named) &&
         member_among(arguments, " text code lines body newsource line from startline endline ") != nullptr;
}

bool add_file_action(Scanner& scanner, const json::object& arguments, const std::string& tool) {
  const auto content = text_among(arguments, kContentKeys);
  const auto destination = text_among(arguments, " destination newpath newname to ");
  if (content && !member_among(arguments, " mode ")) {
    if (is_contradicted(scanner, arguments, tool, CallKind::WholeFile)) return true;
    if (tool == "create" || flag_among(arguments, " overwrite ") == false) {
      scanner.add(PairEdit{.new_text = *content, .substring = true});
      return true;
    }
    const bool declared = tool.contains("write") || tool.contains("create");
    scanner.add(SketchEdit{*content, declared ? SketchEdit::Claim::Declared : SketchEdit::Claim::None});
  } else if (is_key(tool, " deletefile removefile ") || (tool == "delete" && arguments.size() <= 2)) {
    if (!is_contradicted(scanner, arguments, tool, CallKind::Deletion)) scanner.add(DeleteEdit{});
  } else if (destination && (tool.contains("move") || tool.contains("rename"))) {
    scanner.add(RenameEdit{*destination});
  } else if (content || member_among(arguments, kNewKeys) != nullptr || tool.contains("insert") ||
             is_unknown_edit(arguments, tool)) {
    return scanner.refuse(RefusalCode::Malformed, "an edit has a new text but does not quote the old",
                          "Give old_string, with enough of the text around the place to find it, and new_string.");
  } else {
    return false;
  }
  return true;
}

bool add_quoted_patch(Scanner& scanner, std::string_view patch) {
  const std::size_t before = scanner.parsed.edits.size();
  read_quoted_reply(scanner, patch);
  return scanner.parsed.edits.size() > before || scanner.parsed.fault;
}

/// A patch in a shell's command, which is one string or a list of words.
bool add_shell_patch(Scanner& scanner, const json::object& arguments) {
  const json::value* command = member_among(arguments, " command cmd ");
  if (command == nullptr) return false;
  const std::size_t first = scanner.parsed.edits.size();
  bool found = false;
  for (const json::array words = command->is_array() ? command->get_array() : json::array(1, *command);
       const json::value& word : words) {
    if (word.is_string() && std::string_view(word.get_string()).contains("*** Begin Patch")) {
      found |= add_quoted_patch(scanner, word.get_string());
    }
  }
  scanner.put_under(text_among(arguments, " workdir cwd ").value_or(""), first);
  return found;
}

/// Beside edits, an object of texts that is no call and no message is an edit in words that are not known here.
bool may_be_unread_edit(const json::value& item) {
  const json::object* members = item.if_object();
  return members != nullptr && member_among(*members, kToolKeys) == nullptr && !members->contains("role") &&
         std::ranges::count_if(*members, [](const auto& member) { return member.value().is_string(); }) > 1;
}

/// Arguments arrive as JSON inside a string from some providers.
bool read_inner_value(Scanner& scanner, const json::value& inner, std::string_view tool) {
  if (!inner.is_string()) return read_tool_call(scanner, inner, tool);
  const std::string_view text = trim(inner.get_string());
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  if (const auto parsed = parse_json(text, JsonSyntax::Lenient)) return read_tool_call(scanner, *parsed, tool);
  return has_edit_key(text) &&
         scanner.refuse(RefusalCode::Malformed, "a tool's arguments are not valid JSON", "Send them whole.");
}

bool read_arguments(Scanner& scanner, const json::value& call, const std::string& tool, bool names_file) {
  const json::object& arguments = call.get_object();
  if (const json::value* tools = member_among(arguments, " doctools "); tools != nullptr && tools->is_array()) {
    for (const json::value& each : tools->get_array()) {
      const std::string held = scanner.file;
      if (each.is_object()) scanner.file = text_among(each.get_object(), kPathKeys).value_or(held);
      add_section_tool(scanner, each, {});
      scanner.file = held;
    }
    return true;
  }
  if (is_section_action(tool) && arguments.contains("section_header")) return add_section_tool(scanner, call, tool);
  // Words such as "search" and "old" are common in JSON that is no edit.
  auto old_text = text_among(arguments, kOldKeys);
  if (old_text && (text_among(arguments, kNewKeys) || text_among(arguments, " oldstring oldtext oldstr "))) {
    return add_pair(scanner, arguments, tool, std::move(*old_text));
  }
  if (auto sketch = text_among(arguments, kSketchKeys)) {
    scanner.add(SketchEdit{std::move(*sketch)});
    return true;
  }
  if (const auto patch = text_among(arguments, kPatchKeys)) {
    // OpenAI's apply_patch call gives a new file as bare added lines.
    const bool is_new_file = tool == "create_file" && patch->starts_with('+') && !patch->starts_with("+++ ");
    const std::string header = is_new_file ? fmt::format("*** Add File: {}\n", scanner.file) : "";
    if (add_quoted_patch(scanner, header + *patch)) return true;
  }
  bool found = false;
  for (const auto& member : arguments) {
    if (is_key(member.key(), kInnerKeys) && !(names_file && member.value().is_string() && member.key() == "content")) {
      found |= read_inner_value(scanner, member.value(), tool);
    }
  }
  found |= add_shell_patch(scanner, arguments);
  const bool is_nameless_half = text_among(arguments, " newstring newtext newstr ").has_value();
  return found || ((names_file || is_nameless_half) && add_file_action(scanner, arguments, tool));
}

}  // namespace

bool is_tool_argument(std::string_view key) {
  return std::ranges::any_of(
      std::array{kPathKeys, kOldKeys, kNewKeys, kEveryKeys, kContentKeys, kSketchKeys, kPatchKeys},
      [&](std::string_view keys) { return is_key(key, keys); });
}

bool read_tool_call(Scanner& scanner, const json::value& call, std::string_view tool) {
  bool found = false;
  if (call.is_array()) {
    bool has_unread = false;
    for (const json::value& each : call.get_array()) {
      const bool is_edit = read_tool_call(scanner, each, tool);
      found |= is_edit;
      has_unread |= !is_edit && may_be_unread_edit(each);
    }
    if (found && has_unread) {
      scanner.refuse(RefusalCode::Malformed, "one member of a list of edits cannot be read as an edit",
                     "Give each of them old_string and new_string.");
    }
  }
  if (!call.is_object() || scanner.parsed.fault) return found;
  std::string name(tool);
  for (const std::string_view key : split(trim(kToolKeys), ' ')) {
    const auto value = text_among(call.get_object(), fmt::format(" {} ", key));
    if (!value || is_key(*value, " function tooluse toolcall functioncall ")) continue;
    name = to_lower(*value);
    break;
  }
  const std::string held = scanner.file;
  const auto path = text_among(call.get_object(), name.contains("move") ? " source path filepath " : kPathKeys);
  if (path && !path->empty()) scanner.file = *path;
  found = read_arguments(scanner, call, name, path.has_value());
  if (!found) scanner.file = held;
  if (found && scanner.parsed.explanation.empty()) {
    scanner.parsed.explanation = string_field(call, "explanation").value_or("");
  }
  return found;
}

json::value join_tool_calls(std::span<const ToolCall> calls, std::string_view explanation) {
  json::array section_tools;
  json::array others;
  std::string explained(explanation);
  for (const auto& [name, arguments] : calls) {
    if (const json::array* listed = field(arguments, "doc_tools").if_array()) {
      section_tools.insert(section_tools.end(), listed->begin(), listed->end());
      explained = string_field(arguments, "explanation").value_or(explained);
    } else if (is_section_action(name)) {
      section_tools.push_back(arguments);
      section_tools.back().as_object()["action"] = name;
    } else {
      others.push_back(arguments);
    }
  }
  if (section_tools.empty()) return others.empty() ? json::value() : json::value(std::move(others));
  section_tools.insert(section_tools.end(), others.begin(), others.end());
  return json::object{{"doc_tools", section_tools}, {"explanation", explained}};
}

ParsedReply read_tool_calls(std::span<const ToolCall> calls, std::string_view explanation,
                            std::string_view default_file, const IsFile& is_file) {
  Scanner gathered({}, default_file, is_file);
  read_tool_call(gathered, join_tool_calls(calls, explanation));
  return std::move(gathered.parsed);
}

}  // namespace stet::reply
