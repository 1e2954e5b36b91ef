#include "jobs/edit/generate/near_misses.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/headers.h"
#include "core/reply/section_calls.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

const outline::Block* only_open_section(const Plan& plan, const Source& source) {
  if (std::ranges::none_of(plan.marks, opens_by_hand)) return nullptr;
  const outline::Block* holder = nullptr;
  for (const outline::Block& block : source.outline().blocks()) {
    if (block.kind != outline::BlockKind::Section) continue;
    if (holder != nullptr && holder->span.contains(block.span)) holder = nullptr;
    const Span lines = with_blank_lines(source.text, block.span);
    const auto is_inside = [&](const fence::Mark& mark) {
      return !opens_by_hand(mark) || (lines.contains(mark.span) && block.span.overlaps(mark.span));
    };
    if (std::ranges::all_of(plan.marks, is_inside)) holder = &block;
  }
  return holder;
}

/// The one title, besides the open section's, that the arguments of a renaming hold, in whichever of them. Empty if
/// there are several, or if another section has it, or if the call is sound as it is.
std::string new_title_in(const json::object& arguments, const outline::Block& open, const Source& source) {
  std::set<std::string> titles;
  std::set<std::string_view> keys_of_open;
  for (const auto& member : arguments) {
    if (member.key() == "action") continue;
    if (!member.value().is_string()) return {};
    const std::string header(member.value().get_string());
    const auto named = outline::match_sections(source.outline(), std::array{header});
    if (named.empty()) {
      titles.insert(outline::read_header(header).title);
    } else if (named == std::vector{&open}) {
      keys_of_open.insert(member.key());
    } else {
      return {};
    }
  }
  const bool is_sound = keys_of_open.contains("section_header") && arguments.contains("new_header");
  return titles.size() == 1 && !is_sound ? *titles.begin() : "";
}

/// Gives false if the tool changes the headings, so that the outline no longer tells what later ones mean.
bool aim_tool(json::value& tool, std::string_view name, const outline::Block& open, const Plan& plan,
              const Source& source) {
  const std::string action = string_field(tool, "action").value_or(std::string(name));
  if (!tool.is_object() || !reply::is_section_action(action) || action == "add_section") return false;
  json::object& arguments = tool.get_object();
  if (const std::string title = action == "rename_section" ? new_title_in(arguments, open, source) : "";
      !title.empty() && plan.request.message.ends_with(" to " + title)) {
    arguments = {{"action", action}, {"section_header", open.id}, {"new_header", title}};
    return false;
  }
  const std::string given = string_field(tool, "section_header").value_or("");
  const auto named = outline::match_sections(source.outline(), std::array{given});
  // Under any other key, a section's name would be overruled.
  const bool names_none = std::ranges::all_of(arguments, [](const auto& member) {
    return member.value().is_null() || member.value() == "" ||
           is_among(member.key(), "action find_text replace_text new_content content new_header insert_after");
  });
  if (names_none || named == std::vector{&open}) {
    arguments["section_header"] = open.id;
    // To replace all of its text is to replace the section.
    const std::string_view body = trim(Span{open.head.end, open.span.end}.in(source.text));
    if (action == "replace_section" && string_field(tool, "find_text") == body) arguments.erase("find_text");
  }
  return action != "rename_section" && action != "delete_section";
}

}  // namespace

std::vector<reply::ToolCall> written_section_calls(std::string_view text) {
  constexpr std::string_view kOpen = "<tool_call>";
  constexpr std::string_view kClose = "</tool_call>";
  if (const auto whole = parse_json(text, JsonSyntax::Lenient); whole && field(*whole, "doc_tools").is_array()) {
    const json::object& members = whole->get_object();
    if (members.size() == 1 + members.count("explanation")) return {{"edit_document", *whole}};
  }
  std::vector<reply::ToolCall> calls;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const std::size_t end = text.find(kClose);
    if (!text.starts_with(kOpen) || end == std::string_view::npos) return {};
    const auto call = parse_json(Span{kOpen.size(), end}.in(text), JsonSyntax::Lenient);
    if (!call || !field(*call, "arguments").is_object() || call->get_object().size() != 2) return {};
    calls.push_back({string_field(*call, "name").value_or(""), field(*call, "arguments")});
    if (calls.back().name != "edit_document" && !reply::is_section_action(calls.back().name)) return {};
    text.remove_prefix(end + kClose.size());
  }
  return calls;
}

void aim_at_open_section(std::vector<reply::ToolCall>& calls, const Plan& plan, const Source& source) {
  const outline::Block* open = only_open_section(plan, source);
  if (open == nullptr) return;
  for (auto& [name, arguments] : calls) {
    if (!field(arguments, "doc_tools").is_array()) {
      if (!aim_tool(arguments, name, *open, plan, source)) return;
      continue;
    }
    for (json::value& tool : arguments.at("doc_tools").get_array()) {
      if (!aim_tool(tool, "", *open, plan, source)) return;
    }
  }
}

}  // namespace stet::edit
