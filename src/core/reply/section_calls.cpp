#include "core/reply/section_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/reply/arguments.h"

namespace stet::reply {
namespace {

struct SectionToolShape {
  std::string_view name;
  SectionTool::Action action;
  std::array<std::string_view, 3> text_keys;  ///< The right one first, then those that models mix it up with.
};

constexpr auto kSectionToolShapes = std::to_array<SectionToolShape>({
    {"update_section", SectionTool::Action::Update, {"replace_text", "new_text"}},
    {"replace_section", SectionTool::Action::Replace, {"new_content", "content"}},
    {"append_section", SectionTool::Action::Append, {"content", "new_content", "text"}},
    {"delete_section", SectionTool::Action::Delete, {}},
    {"add_section", SectionTool::Action::Add, {"content", "new_content"}},
    {"rename_section", SectionTool::Action::Rename, {"new_header"}},
    {"move_section", SectionTool::Action::Move, {}},
});

const SectionToolShape* section_tool_named(std::string_view action) {
  const auto* found = std::ranges::find(kSectionToolShapes, to_lower(trim(action)), &SectionToolShape::name);
  return found == kSectionToolShapes.end() ? nullptr : found;
}

std::unexpected<Refusal> malformed_section_tool(std::string message, std::string hint) {
  return std::unexpected(
      Refusal{.code = RefusalCode::Malformed, .message = std::move(message), .hint = std::move(hint)});
}

/// A string or an array of strings; empty if it is absent or blank.
std::expected<std::vector<std::string>, Refusal> header_path_in(const json::value& tool, std::string_view key) {
  const json::value& given = field(tool, key);
  if (given.is_null()) return {};
  if (const auto one = string_field(tool, key)) return is_blank(*one) ? std::vector<std::string>() : std::vector{*one};
  auto path = strings_field(tool, key);
  if (given.is_array() && path.size() == given.get_array().size()) return path;
  return malformed_section_tool(fmt::format("`{}` is neither a header nor an array of headers", key),
                                R"(Write it as "## Title", or as ["## Parent", "### Child"].)");
}

/// An argument that the action has no use for, and that says something of its own. Carrying out the action without it
/// would do what the call did not mean: replace_section with a `find_text` would wipe the rest of the section.
std::expected<SectionTool, Refusal> unless_contradicted(SectionTool read, const json::value& tool,
                                                        std::string_view action) {
  using enum SectionTool::Action;
  const auto title_in = [](std::string_view header) {
    return trim(header.substr(std::min(header.size(), header.find_first_not_of("# "))));
  };
  for (const auto& member : tool.get_object()) {
    const std::string_view key = member.key();
    if (!member.value().is_string()) continue;
    const std::string_view value = trim(member.value().get_string());
    const bool finds = is_key(key, kOldKeys) || key == "find_text";
    const bool places = is_key(key, " insertafter insertbefore position ") && value != "end" &&
                        (value != "after" || read.insert_after.empty());
    const bool writes = is_key(key, kNewKeys) || is_key(key, " content newheader ");
    const bool is_unheeded = (finds && (read.action != Update || value != trim(read.find_text))) ||
                             (places && (key != "insert_after" || (read.action != Add && read.action != Move))) ||
                             (writes && value != trim(read.text));
    if (!is_unheeded || value.empty() || title_in(value) == title_in(read.header.back())) continue;
    return malformed_section_tool(
        fmt::format("{} takes no `{}`", action, key),
        finds ? "To change a part of a section, use update_section with `find_text` and `replace_text`."
              : "Leave it out, or use the action that takes it. Each action is a call of its own.");
  }
  return read;
}

std::expected<SectionTool, Refusal> read_as(const SectionToolShape& shape, const json::value& tool) {
  using enum SectionTool::Action;
  const auto lacks = [&](std::string_view key) {
    return malformed_section_tool(fmt::format("{} lacks `{}`", shape.name, key),
                                  fmt::format("Give `{}` as a string.", key));
  };
  SectionTool read{.action = shape.action};
  read.header = STET_TRY(header_path_in(tool, "section_header"));
  read.insert_after = STET_TRY(header_path_in(tool, "insert_after"));
  read.find_text = string_field(tool, "find_text").value_or("");
  if (read.header.empty()) return lacks("section_header");
  if (read.action == Update && read.find_text.empty()) return lacks("find_text");
  if ((read.action == Add || read.action == Move) && !field(tool, "insert_before").is_null()) {
    return malformed_section_tool(fmt::format("{} has no `insert_before`", shape.name),
                                  "Give `insert_after` the header of the section that should come before it.");
  }
  for (const std::string_view key : shape.text_keys) {
    if (auto text = key.empty() ? std::nullopt : string_field(tool, key)) {
      read.text = *std::move(text);
      return unless_contradicted(std::move(read), tool, shape.name);
    }
  }
  // Text under another tool's field would be lost without a word.
  const bool may_be_bare = read.action == Add && field(tool, "content").is_null() &&
                           is_blank(string_field(tool, "replace_text").value_or(""));
  if (!shape.text_keys[0].empty() && !may_be_bare) return lacks(shape.text_keys[0]);
  return unless_contradicted(std::move(read), tool, shape.name);
}

}  // namespace

bool is_section_action(std::string_view action) { return section_tool_named(action) != nullptr; }

std::expected<SectionTool, Refusal> read_section_tool(const json::value& tool) {
  const std::string action = string_field(tool, "action").value_or("");
  const SectionToolShape* shape = section_tool_named(action);
  if (shape == nullptr) {
    return malformed_section_tool(
        action.empty() ? "the tool has no `action`" : fmt::format("\"{}\" is no section tool", shortened(action, 60)),
        "Use update_section, replace_section, append_section, delete_section, add_section, rename_section or "
        "move_section.");
  }
  auto read = read_as(*shape, tool);
  // Small models take replace_section for "replace in the section". Their arguments tell, and that reading changes
  // less.
  if (!read && shape->action == SectionTool::Action::Replace && string_field(tool, "replace_text")) {
    if (auto update = read_as(*section_tool_named("update_section"), tool)) return update;
  }
  return read;
}

}  // namespace stet::reply
