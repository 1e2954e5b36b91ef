#include "frontends/mcp/answers.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/base/strings.h"
#include "core/text/fold.h"
#include "infra/system/environment.h"

namespace stet::mcp {
namespace {

/// For each of the two forms, text and JSON. The tools that cut their own text keep below it.
constexpr std::size_t kMostAnswerBytes = operations::kMostTextBytes + 4000;
constexpr std::size_t kRoomForNote = 600;

std::size_t json_size(const json::value& value) { return write_json(value).size(); }

/// The end of a text says what came of the call, so it stays.
std::string without_middle(std::string_view text, std::size_t most_bytes) {
  constexpr std::size_t kRoomForMark = 50;
  if (text.size() <= most_bytes) return std::string(text);
  const std::size_t kept = most_bytes - std::min(most_bytes, kRoomForMark);
  const Span gap = whole_clusters(text, {kept * 3 / 4, text.size() - kept / 4});
  return fmt::format("{}[… {} bytes are left out …]{}", text.substr(0, gap.begin), gap.size(), text.substr(gap.end));
}

void cut_members(json::value& value, std::size_t most_bytes) {
  constexpr std::size_t kFewestMembers = 24;  // So that no struct loses a field.
  const std::size_t most_members = std::max(kFewestMembers, most_bytes / 64);
  if (const json::string* text = value.if_string()) {
    value = without_middle(*text, most_bytes);
  } else if (json::array* items = value.if_array()) {
    if (items->size() > most_members) items->resize(most_members);
    for (json::value& item : *items) cut_members(item, most_bytes);
  } else if (json::object* members = value.if_object()) {
    while (members->size() > most_members) members->erase(members->end() - 1);
    for (auto& member : *members) cut_members(member.value(), most_bytes);
  }
}

/// With its longest texts, lists and maps cut until it fits.
json::value squeezed(const json::value& whole, std::size_t most_bytes) {
  constexpr std::size_t kShortestText = 64;
  json::value cut = whole;
  for (std::size_t longest = most_bytes; longest >= kShortestText && json_size(cut) > most_bytes; longest /= 2) {
    cut = whole;
    cut_members(cut, longest);
  }
  return cut;
}

}  // namespace

json::object Answers::result_of(const Tool& tool, ToolOutcome outcome) {
  json::object result;
  std::string text;
  if (outcome) {
    json::value& data = outcome->data;
    if (json_size(data) > kMostAnswerBytes) data = first_part(tool, std::move(data.as_object()));
    // A client that shows only the text must learn of the cursor too.
    const bool is_paged = outcome->text.size() > kMostAnswerBytes && !field(data, "nextCursor").is_null();
    text = outcome->text.empty() || is_paged ? write_json(data) : std::move(outcome->text);
    result["structuredContent"] = std::move(data);
  } else {
    const auto& [kind, message, hint] = outcome.error().error;
    text = std::string(trim_end(message)) + (hint.empty() ? "" : "\n" + hint);
    result["isError"] = true;
  }
  if (text.size() > kMostAnswerBytes) {
    text = without_middle(text, kMostAnswerBytes - kRoomForNote) +
           "\nTo see what is left out, use `read`, or ask for less at once.";
  }
  result["content"].emplace_array().emplace_back(json::object{{"type", "text"}, {"text", text}});
  return result;
}

json::object Answers::first_part(const Tool& tool, json::object whole) {
  json::object rest = std::move(whole);
  json::object frame;
  std::vector<std::string> lists;
  for (const auto& member : rest) {
    frame[member.key()] = member.value().is_array() ? json::array() : member.value();
    if (member.value().is_array() && !member.value().get_array().empty()) lists.emplace_back(member.key());
  }
  // Short lists, such as failures and notices, go first and so go whole.
  std::ranges::stable_sort(lists, {}, [&](const std::string& key) { return rest.at(key).get_array().size(); });

  const std::size_t room = kMostAnswerBytes - kRoomForNote;
  json::value part = squeezed(frame, lists.empty() ? room : room * 2 / 3);
  std::size_t used = json_size(part);
  std::vector<std::string> left_out;
  for (const std::string& key : lists) {
    json::array& waiting = rest.at(key).get_array();
    json::array& shown = part.get_object()[key].emplace_array();
    for (const json::value& item : waiting) {
      json::value fitted = squeezed(item, room / 4);
      const std::size_t size = json_size(fitted) + 1;
      if (used + size > room) break;
      used += size;
      shown.push_back(std::move(fitted));
    }
    waiting.erase(waiting.begin(), waiting.begin() + shown.size());
    if (!waiting.empty()) left_out.push_back(fmt::format("{} more in `{}`", waiting.size(), key));
  }

  json::object& answer = part.get_object();
  if (left_out.empty() || !takes_cursor(tool)) {
    answer.emplace("more", fmt::format("The call ran in full, but this answer is cut short{}. `read` shows any file.",
                                       left_out.empty() ? "" : ": there are " + join(left_out, " and ")));
  } else {
    const std::string cursor = keep(tool, std::move(rest));
    answer["nextCursor"] = cursor;
    answer["more"] = fmt::format(R"(There are {}. For them, repeat the call with "cursor": "{}"; it is not run again.)",
                                 join(left_out, " and "), cursor);
  }
  return std::move(answer);
}

std::string Answers::keep(const Tool& tool, json::object rest) {
  constexpr std::size_t kMostKept = 16;
  const std::scoped_lock lock(mutex_);
  if (rests_.size() == kMostKept) rests_.pop_front();
  return rests_.emplace_back(fmt::format("{}_{}", tool.name, random_hex(8)), std::move(rest)).first;
}

ToolOutcome Answers::rest_at(const Tool& tool, const json::value& cursor) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [name, rest] : rests_) {
    if (cursor == name.c_str() && name.starts_with(fmt::format("{}_", tool.name))) return operations::Encoded{rest};
  }
  return fail(ErrorKind::NotFound, "that cursor is not one of this tool's, or is too old",
              "Call again without `cursor`.");
}

}  // namespace stet::mcp
