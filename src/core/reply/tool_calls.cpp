// The arguments of editing tools, under all their names.
#include "core/reply/tool_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/reply/scanner.h"
#include "core/reply/section_calls.h"
#include "core/text/lines.h"

namespace stet::reply {
namespace {

// Keys in lower case and without underscores.
constexpr std::string_view kPathKeys =
    " filepath path file filename targetfile targetfilepath relativepath absolutepath ";
constexpr std::string_view kOldKeys =
    " oldstring oldtext oldstr oldcontent oldcode old search searchtext find original targetcontent ";
constexpr std::string_view kNewKeys =
    " newstring newtext newstr newcontent newcode new replace replacetext replacement updated replacementcontent ";
constexpr std::string_view kEveryKeys = " replaceall allowmultiple ";
constexpr std::string_view kContentKeys = " content contents filetext filecontent newcontent ";
constexpr std::string_view kSketchKeys = " codeedit editsnippet sketch ";
constexpr std::string_view kPatchKeys = " patch diff patchtext input reply edits ";
constexpr std::string_view kToolKeys = " command action name tool toolname type ";
constexpr std::string_view kInnerKeys =
    " edits changes replacements replacementchunks files operations operation toolcalls toolcall calls function"
    " functioncall arguments args input parameters params content message ";

std::string plain_key(std::string_view key) { return to_lower(replace_all(key, "_", "")); }
bool is_key(std::string_view key, std::string_view keys) { return is_among(plain_key(key), keys); }

const json::value* member_among(const json::object& object, std::string_view keys) {
  for (const auto& member : object) {
    if (is_key(member.key(), keys) && !member.value().is_null()) return &member.value();
  }
  return nullptr;
}

/// Whether no lone carriage return ends a line, as in a `\rho` that JSON has read. They are left for patch to refuse.
bool has_only_stray_returns(std::string_view text) {
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (at + 1 == text.size() || (text[at + 1] != '\n' && !is_lower(text[at + 1]))) return false;
  }
  return true;
}

bool is_set(const json::object& object, std::string_view keys) {
  const json::value* flag = member_among(object, keys);
  return flag != nullptr &&
         (*flag == true || (flag->is_string() && equals_ignoring_case(trim(flag->get_string()), "true")));
}

std::optional<std::string> text_among(const json::object& object, std::string_view keys) {
  for (const auto& member : object) {
    if (member.value().is_string() && is_key(member.key(), keys)) {
      const std::string_view text = member.value().get_string();
      return has_only_stray_returns(text) ? replace_all(text, "\r\n", "\n") : with_endings(text, "\n");
    }
  }
  return std::nullopt;
}

std::size_t count_among(const json::object& object, std::string_view keys) {
  const json::value* value = member_among(object, keys);
  if (value != nullptr && value->is_string()) return parse_count(trim(value->get_string())).value_or(0);
  return value != nullptr && value->is_int64() ? static_cast<std::size_t>(std::max<std::int64_t>(value->get_int64(), 0))
                                               : 0;
}

/// What the arguments ask for that the call would be carried out without. Empty if they agree with it.
std::string contradiction_in(const json::object& arguments, const std::string& tool) {
  const std::string old_text = text_among(arguments, kOldKeys).value_or("");
  const auto new_text = text_among(arguments, kNewKeys);
  const std::string content = text_among(arguments, kContentKeys).value_or("");
  if (!new_text && content.empty()) return {};
  if (is_set(arguments, " useregex regex isregex "))
    return "gives a regular expression, and only plain text is matched";
  if (is_set(arguments, " dryrun ")) return "asks only for a preview";
  if (is_set(arguments, " append ")) return "asks to append, and quotes no line to append to";
  if (!old_text.empty() && new_text && !content.empty() && content != new_text)
    return "has both a whole text and a part to replace";
  const std::string verb = plain_key(tool).substr(0, plain_key(tool).rfind("file"));
  const bool brings_text = !content.empty() || !new_text->empty();
  const bool keeps_old = old_text.empty() || new_text.value_or("").contains(old_text);
  const bool is_at_odds = (is_among(verb, "delete remove move rename view read") && brings_text) ||
                          (is_among(verb, "create insert append") && !keeps_old);
  return is_at_odds ? fmt::format("is named {}, and has text to write that does not suit that", tool) : "";
}

bool add_section_tool(Scanner& scanner, const json::value& call, std::string_view action) {
  json::value named = call;
  if (named.is_object() && is_section_action(action)) named.get_object().emplace("action", action);
  auto tool = read_section_tool(named);
  if (!tool) return scanner.refuse(tool.error().code, tool.error().message, tool.error().hint);
  scanner.add(std::move(*tool));
  return true;
}

bool add_pair(Scanner& scanner, const json::object& arguments, std::string old_text) {
  auto new_text = text_among(arguments, kNewKeys);
  if (!new_text) {
    return scanner.refuse(RefusalCode::Malformed, "an edit has an old text but no new one",
                          "Give both old_string and new_string. To delete, make new_string empty.");
  }
  PairEdit pair{std::move(old_text), std::move(*new_text), true};
  pair.expected_count = count_among(arguments, " expectedreplacements ");
  pair.hints.every_fit = pair.expected_count > 1 || is_set(arguments, kEveryKeys);
  pair.hints.start_line = count_among(arguments, " startline ");
  scanner.add(std::move(pair));
  return true;
}

bool add_file_action(Scanner& scanner, const json::object& arguments, const std::string& tool) {
  const auto content = text_among(arguments, kContentKeys);
  const auto destination = text_among(arguments, " destination newpath newname to ");
  if (content && tool == "create") {
    scanner.add(CreateEdit{*content});
  } else if (content && !tool.contains("append") && !tool.contains("insert") &&
             !member_among(arguments, " startline line mode ")) {
    const bool declared = tool.contains("write") || tool.contains("create");
    scanner.add(SketchEdit{*content, declared ? SketchEdit::Claim::Declared : SketchEdit::Claim::None});
  } else if (is_key(tool, " deletefile removefile ") || (tool == "delete" && arguments.size() <= 2)) {
    scanner.add(DeleteEdit{});
  } else if (destination && (tool.contains("move") || tool.contains("rename"))) {
    scanner.add(RenameEdit{*destination});
  } else if (content || member_among(arguments, kNewKeys) != nullptr || tool.contains("insert")) {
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
  const bool is_an_edit = names_file || text_among(arguments, " oldstring oldtext oldstr ");
  if (const std::string odds = is_an_edit ? contradiction_in(arguments, tool) : ""; !odds.empty()) {
    return scanner.refuse(RefusalCode::Malformed, "a call " + odds,
                          "Give the old text and the new as they are, or else the whole file.");
  }
  // Words such as "search" and "old" are common in JSON that is no edit.
  auto old_text = text_among(arguments, kOldKeys);
  if (old_text && (text_among(arguments, kNewKeys) || text_among(arguments, " oldstring oldtext oldstr "))) {
    return add_pair(scanner, arguments, std::move(*old_text));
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
