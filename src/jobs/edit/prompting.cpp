#include "jobs/edit/prompting.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::edit {

json::array history_data(const std::vector<Turn>& history, std::size_t bytes) {
  json::array turns;
  std::size_t used = 0;
  for (auto turn = history.rbegin(); turn != history.rend() && used < bytes; ++turn) {
    const std::string text = shortened(turn->text, bytes / 3);
    used += text.size() + 1;
    turns.insert(turns.begin(), json::object{{"Role", turn->from_user ? "user" : "assistant"}, {"Text", text}});
  }
  return turns;
}

json::array marks_data(const std::vector<fence::Mark>& marks, const Sources& sources) {
  return json_array(marks, [&](const fence::Mark& mark) {
    const auto source = std::ranges::find(sources, mark.file, &Source::name);
    const auto [first, last] = source == sources.end() ? LineRange{} : LineIndex(source->text).lines_of(mark.span);
    return json::object{
        {"Directive", name_of(mark.directive)},
        {"File", sources.size() > 1 ? mark.file : ""},
        {"Lines", first < last ? fmt::format("lines {}-{}", first, last) : fmt::format("line {}", first)},
        {"Target", mark.target},
        {"Reason", mark.reason}};
  });
}

std::string query_of(const Request& request) {
  constexpr std::size_t kWordsOfAFollowUp = 5;
  const auto earlier =
      std::find_if(request.history.rbegin(), request.history.rend(), [](const Turn& turn) { return turn.from_user; });
  const bool follows_up = earlier != request.history.rend() && split(request.message, ' ').size() <= kWordsOfAFollowUp;
  return follows_up ? earlier->text + "\n" + request.message : request.message;
}

bool all_prose(const Sources& sources) {
  return std::ranges::all_of(sources, [](const Source& source) { return source.language->is_prose(); });
}

json::value closed_object(const json::object& properties) {
  const auto names = json_array(properties, [](const auto& property) { return property.key(); });
  return json::object{
      {"type", "object"}, {"properties", properties}, {"required", names}, {"additionalProperties", false}};
}

json::value text_schema() { return json::object{{"type", "string"}}; }

json::value choice_schema(const json::array& names) { return json::object{{"type", "string"}, {"enum", names}}; }

json::value list_schema(const json::value& item) { return json::object{{"type", "array"}, {"items", item}}; }

void add_usage(Spend& spend, const model::Usage& usage) {
  ++spend.calls;
  spend.unpriced_calls += usage.dollars ? 0 : 1;
  spend.input_tokens += usage.input_tokens;
  spend.output_tokens += usage.output_tokens;
  spend.dollars += usage.dollars.value_or(0);
}

}  // namespace stet::edit
