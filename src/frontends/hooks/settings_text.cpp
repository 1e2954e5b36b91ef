#include "frontends/hooks/settings_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/text/change_set.h"
#include "core/text/lines.h"
#include "core/text/notebook/json_spans.h"

namespace stet::hooks {
namespace {

using notebook::Member;

bool is_stets(std::string_view command) {
  static const Regex kCommand(R"re(stet[^/\s]* hook (claude|codex|gemini|cursor)\s*$)re");
  return kCommand.search(command).has_value();
}

json::value settings_in(std::string_view text) { return parse_json(text, JsonSyntax::Lenient).value_or(json::value()); }

/// Calls `visit(event, group, entry)` for each entry of Stet's. In flat settings the entry is its own group.
template <class Visit>
void each_entry(std::string_view text, Visit visit) {
  const json::value settings = settings_in(text);
  if (!field(settings, "hooks").is_object()) return;
  for (const auto& event : field(settings, "hooks").get_object()) {
    for (const json::value& group : array_field(field(settings, "hooks"), event.key())) {
      json::array entries = array_field(group, "hooks");
      entries.push_back(group);
      for (const json::value& entry : entries) {
        if (is_stets(string_field(entry, "command").value_or(""))) visit(std::string(event.key()), group, entry);
      }
    }
  }
}

/// Its JSON with spaces in place of comments, so that offsets hold for both.
class SettingsText {
 public:
  explicit SettingsText(std::string text) : text_(std::move(text)), json_(text_) {
    for (std::size_t at = 0; at < json_.size(); ++at) {
      if (json_[at] == '"') {
        for (++at; at < json_.size() && json_[at] != '"';) at += json_[at] == '\\' ? 2 : 1;
      } else if (const std::string_view rest = std::string_view(text_).substr(at);
                 rest.starts_with("//") || rest.starts_with("/*")) {
        const std::size_t size = rest[1] == '/' ? std::min(rest.find_first_of("\r\n"), rest.size())
                                                : std::min(rest.find("*/", 2), rest.size() - 2) + 2;
        json_.replace(at, size, size, ' ');
      }
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] Span root() const { return notebook::root_value(json_).value_or(Span()); }
  [[nodiscard]] Span find(Span object, std::string_view key) const {
    return notebook::value_named(json_, members_of(object), key);
  }
  [[nodiscard]] bool opens_with(Span value, char bracket) const { return value.in(json_).starts_with(bracket); }

  /// As the last member, laid out as its neighbours are. `key` is empty for an array.
  void add(Span container, std::string_view key, const json::value& value) {
    const std::vector<Member> members = members_of(container);
    const std::vector<Member> top = members_of(root());
    const bool is_one_line = !members.empty() && !container.in(text_).contains('\n');
    const std::string unit(top.empty() || indent_at(top.front().key.begin).empty() ? "  "
                                                                                   : indent_at(top.front().key.begin));
    const std::string outer = std::string(ending_near(text_, 0)).append(indent_at(container.begin));
    const std::string gap = is_one_line ? " " : outer + unit;
    std::string added = key.empty() ? "" : fmt::format("\"{}\": ", key);
    for (const std::string written = write_json_indented(value); const std::string_view line : split(written, '\n')) {
      if (line.data() != written.data()) added += is_one_line ? "" : gap + replace_all(indent_of(line), "  ", unit);
      added += trim_start(line);
    }
    const std::size_t at = members.empty() ? container.begin + 1 : members.back().value.end;
    *this = SettingsText(ChangeSet({{at, at}, members.empty() ? gap + added + outer : ',' + gap + added}).apply(text_));
  }

  /// Removes one member that holds nothing but Stet's entries. False if there is none.
  bool remove_one(Span container) {
    const std::vector<Member> members = members_of(container);
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (container == root() && members[i].value != find(root(), "hooks")) continue;
      if (!is_all_stets(members[i].value)) {
        if (remove_one(members[i].value)) return true;
        continue;
      }
      Span member{members[i].key.empty() ? members[i].value.begin : members[i].key.begin, members[i].value.end};
      const std::size_t comma = i > 0                ? json_.rfind(',', member.begin)
                                : members.size() > 1 ? json_.find(',', member.end)
                                                     : member.end;
      // The space above it goes too, unless that ends a comment.
      const std::size_t above = json_.find_last_not_of(" \t\r\n", member.begin - 1) + 1;
      if (is_blank(Span{above, member.begin}.in(text_))) member.begin = above;
      *this = SettingsText(
          ChangeSet::from({{member, ""}, {{comma, comma + (members.size() > 1 ? 1 : 0)}, ""}})->apply(text_));
      return true;
    }
    return false;
  }

 private:
  [[nodiscard]] std::vector<Member> members_of(Span value) const { return notebook::members_of(json_, value); }
  [[nodiscard]] std::string_view indent_at(std::size_t offset) const {
    return indent_of(line_around(text_, offset).in(text_));
  }

  [[nodiscard]] bool is_all_stets(Span value) const {
    if (const Span command = find(value, "command"); !command.empty())
      return is_stets(notebook::text_of(command.in(json_)).value_or(notebook::JsonText()).text);
    if (const Span hooks = find(value, "hooks"); !hooks.empty()) return is_all_stets(hooks);
    const std::vector<Member> members = members_of(value);
    return !members.empty() &&
           std::ranges::all_of(members, [&](const Member& member) { return is_all_stets(member.value); });
  }

  std::string text_;
  std::string json_;
};

Result<SettingsText> opened(std::string_view text) {
  SettingsText settings(is_blank(text) ? "{}\n" : std::string(text));
  const auto parsed = parse_json(settings.text(), JsonSyntax::Lenient);
  if (parsed && settings.opens_with(settings.root(), '{')) return settings;
  return fail(ErrorKind::Config,
              !parsed               ? "cannot be read: " + parsed.error().message
              : parsed->is_object() ? "has a comma before a closing bracket"
                                    : "holds no JSON object",
              "Nothing was changed. Correct it, and run this again.");
}

std::unexpected<Error> misshapen(std::string_view key, std::string_view wanted) {
  return fail(ErrorKind::Config, fmt::format("has a `{}` that is no {}", key, wanted),
              "Nothing was changed. Correct it, and run this again.");
}

}  // namespace

Result<std::string> with_hook(std::string_view text, const Agent& agent, const std::string& command) {
  SettingsText settings = STET_TRY(opened(text));
  const auto known = hooks_in(text);
  if (std::ranges::all_of(agent.events, [&](const auto& event) {
        return known.contains(event.first) && known.at(event.first) == command;
      }))
    return std::string(text);
  if (!known.empty()) settings = STET_TRY(opened(STET_TRY(without_hook(text))));
  if (agent.has_flat_settings && settings.find(settings.root(), "version").empty())
    settings.add(settings.root(), "version", 1);
  json::value entry = json::object{{"command", command}};
  if (!agent.has_flat_settings)
    entry = json::object{{"hooks", json::array(1, json::object{{"type", "command"}, {"command", command}})}};
  for (const auto& [event, kind] : agent.events) {
    const Span hooks = settings.find(settings.root(), "hooks");
    const Span list = settings.find(hooks, event);
    if (!hooks.empty() && !settings.opens_with(hooks, '{')) return misshapen("hooks", "object");
    if (!list.empty() && !settings.opens_with(list, '[')) return misshapen(event, "list");
    if (hooks.empty()) {
      settings.add(settings.root(), "hooks", json::object{{event, json::array(1, entry)}});
    } else {
      list.empty() ? settings.add(hooks, event, json::array(1, entry)) : settings.add(list, "", entry);
    }
  }
  return settings.text();
}

Result<std::string> without_hook(std::string_view text) {
  SettingsText settings = STET_TRY(opened(text));
  if (hooks_in(text).empty()) return std::string(text);
  while (settings.remove_one(settings.root())) {
  }
  std::string rest = settings.text();
  std::erase_if(rest, is_space);
  return rest == "{}" || rest == R"({"version":1})" ? "" : settings.text();
}

std::map<std::string, std::string> hooks_in(std::string_view text) {
  std::map<std::string, std::string> commands;
  each_entry(text, [&](const std::string& event, const json::value& /*group*/, const json::value& entry) {
    commands[event] = *string_field(entry, "command");
  });
  return commands;
}

bool turns_hooks_off(std::string_view text) {
  const json::value settings = settings_in(text);
  const json::value& switches = field(settings, "hooksConfig");
  return bool_field(settings, "disableAllHooks") == true || bool_field(switches, "enabled") == false ||
         std::ranges::any_of(strings_field(switches, "disabled"), is_stets);
}

bool weakens_hook(std::string_view before, std::string_view after) {
  const auto entries_in = [](std::string_view text) {
    std::vector<json::array> entries;
    each_entry(text, [&](const std::string& event, const json::value& group, const json::value& entry) {
      entries.push_back({event, field(group, "matcher"), entry});
    });
    return entries;
  };
  const auto left = entries_in(after);
  const auto is_gone = [&](const json::array& entry) { return std::ranges::find(left, entry) == left.end(); };
  return std::ranges::any_of(entries_in(before), is_gone) || (turns_hooks_off(after) && !turns_hooks_off(before));
}

}  // namespace stet::hooks
