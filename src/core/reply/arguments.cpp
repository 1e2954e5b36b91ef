#include "core/reply/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/lines.h"

namespace stet::reply {
namespace {

std::string plain_key(std::string_view key) { return to_lower(replace_all(key, "_", "")); }

bool holds_any(std::string_view name, std::string_view words) {
  return std::ranges::any_of(split(words, ' '), [&](std::string_view word) { return name.contains(word); });
}

/// Whether no lone carriage return ends a line, as in a `\rho` that JSON has read. They are left for patch to refuse.
bool has_only_stray_returns(std::string_view text) {
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (at + 1 == text.size() || (text[at + 1] != '\n' && !is_lower(text[at + 1]))) return false;
  }
  return true;
}

std::size_t count_in(const json::value& value) {
  if (value.is_string()) return parse_count(trim(value.get_string())).value_or(0);
  return value.is_int64() ? static_cast<std::size_t>(std::max<std::int64_t>(value.get_int64(), 0)) : 0;
}

/// Two names for one argument, with different values. A path may also be given from another root.
bool gives_two(const json::object& arguments, std::string_view keys) {
  std::string_view first;
  for (const auto& member : arguments) {
    if (!member.value().is_string() || !is_key(member.key(), keys)) continue;
    const std::string_view text = member.value().get_string();
    const bool is_same_path = keys == kPathKeys && (first.ends_with(text) || text.ends_with(first));
    if (!first.empty() && !text.empty() && text != first && !is_same_path) return true;
    if (first.empty()) first = text;
  }
  return false;
}

/// The argument that confines the call to some lines of the file.
std::string_view range_in(const json::object& arguments) {
  for (const auto& member : arguments) {
    const std::string key = plain_key(member.key());
    const bool is_place = (holds_any(key, "line range offset") && !holds_any(key, "count total")) ||
                          is_among(key, "start end from to position");
    const json::array* list = member.value().if_array();
    if (is_place && (count_in(member.value()) > 0 || (list != nullptr && !list->empty()))) return member.key();
  }
  return {};
}

/// Whether the call's name, or an argument that says how it works, asks to add text and not to replace any.
bool asks_to_add(const json::object& arguments, std::string_view tool) {
  return holds_any(tool, "append prepend insert") || flag_among(arguments, " append prepend insert ") == true ||
         std::ranges::any_of(arguments, [](const auto& member) {
           return member.value().is_string() && is_key(member.key(), " position where mode operation op action ") &&
                  holds_any(to_lower(member.value().get_string()), "end insert before after start");
         });
}

std::string_view fault_of_any_call(const json::object& arguments) {
  if (flag_among(arguments, " dryrun ") == true) return "asks only for a preview";
  if (text_among(arguments, " encoding ") == "base64") return "gives its text in base64";
  if (gives_two(arguments, kPathKeys)) return "names two files";
  if (gives_two(arguments, kOldKeys) || gives_two(arguments, kNewKeys)) return "gives two texts for one side";
  return {};
}

std::string fault_of_replacement(const json::object& arguments, std::string_view tool) {
  const std::string old_text = text_among(arguments, kOldKeys).value_or("");
  const std::string new_text = text_among(arguments, kNewKeys).value_or("");
  const std::string content = text_among(arguments, kContentKeys).value_or("");
  if (flag_among(arguments, " useregex regex isregex ") == true) return "gives a regular expression";
  if (count_among(arguments, " occurrence nth ") > 1) return "counts its way to a fit";
  if (!old_text.empty() && !content.empty() && content != new_text)
    return "has both a whole text and a part to replace";
  if (const json::value* more = member_among(arguments, " edits "); more != nullptr && *more != json::array()) {
    return "has both an edit and a list of edits";
  }
  if ((asks_to_add(arguments, tool) || is_key(tool, " create createfile ")) && !new_text.contains(old_text)) {
    return "asks to add text, and its new text would replace the old";
  }
  if (flag_among(arguments, kEveryKeys) != true) return {};
  if (flag_among(arguments, " ignorecase ") == true) return "asks for every fit in any case";
  const std::string_view range = range_in(arguments);
  return range.empty() ? "" : fmt::format("asks for every fit, but has `{}`", range);
}

std::string fault_of_file_action(const json::object& arguments, std::string_view tool, CallKind kind) {
  const std::string content = text_among(arguments, kContentKeys).value_or("");
  const std::string_view verb = kind == CallKind::Deletion ? "deletes" : "writes";
  if (const std::string_view range = range_in(arguments); !range.empty()) {
    return fmt::format("{} a whole file, but has `{}`", verb, range);
  }
  if (!is_blank(text_among(arguments, kOldKeys).value_or(""))) {
    return fmt::format("{} a whole file, but has a text to find", verb);
  }
  if (asks_to_add(arguments, tool)) return "asks to add text, and quotes no line to add it to";
  // Models miscount, but not by half.
  const std::size_t stated = count_among(arguments, " linecount ");
  return stated > 2 * (split_lines(content).size() + 1)
             ? fmt::format("has far fewer lines than the {} that it states", stated)
             : "";
}

}  // namespace

bool is_key(std::string_view key, std::string_view keys) { return is_among(plain_key(key), keys); }

const json::value* member_among(const json::object& object, std::string_view keys) {
  for (const auto& member : object) {
    if (is_key(member.key(), keys) && !member.value().is_null()) return &member.value();
  }
  return nullptr;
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
  return value == nullptr ? 0 : count_in(*value);
}

std::optional<bool> flag_among(const json::object& object, std::string_view keys) {
  const json::value* flag = member_among(object, keys);
  if (flag == nullptr) return std::nullopt;
  return *flag == true || (flag->is_string() && equals_ignoring_case(trim(flag->get_string()), "true"));
}

std::string contradiction_in(const json::object& arguments, std::string_view tool, CallKind kind) {
  if (const std::string_view fault = fault_of_any_call(arguments); !fault.empty()) return std::string(fault);
  const bool brings_text = !text_among(arguments, kContentKeys).value_or("").empty() ||
                           !text_among(arguments, kNewKeys).value_or("").empty();
  const std::string name = plain_key(tool);
  if (brings_text && is_among(name.substr(0, name.rfind("file")), "delete remove move rename view read")) {
    return fmt::format("is named {}, but has text to write", tool);
  }
  return kind == CallKind::Replacement ? fault_of_replacement(arguments, tool)
                                       : fault_of_file_action(arguments, tool, kind);
}

}  // namespace stet::reply
