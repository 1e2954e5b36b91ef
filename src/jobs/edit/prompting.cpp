#include "jobs/edit/prompting.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/workspace/listing.h"

namespace stet::edit {

std::size_t room_for_files(const Services& services) {
  const std::size_t wanted = services.config.edit.max_context_tokens;
  const model::Model* main = services.models.main();
  return room_for_files(main == nullptr ? wanted : model::prompt_budget(*main, wanted));
}

context::Tree tree_of(const Services& services, const Request& request) {
  std::vector<Snapshot> own = request.files;
  for (const Snapshot& file : request.context) {
    if (std::ranges::count(own, file.name, &Snapshot::name) == 0) own.push_back(file);
  }
  if (!request.on_disk) return context::Tree::of_snapshots(std::move(own));
  if (request.hides_dotfiles) {
    for (std::string& name : workspace::list_files(services.workspace).value_or(std::vector<std::string>())) {
      if (("/" + name).contains("/.")) own.push_back({.name = std::move(name), .exists = false});
    }
  }
  return context::Tree::of_work_tree({services.config, services.workspace, services.store, services.models},
                                     std::move(own));
}

std::vector<std::string> tell_of_lookups(const std::vector<context::Lookup>& lookups, std::string_view who,
                                         const Run& run) {
  std::vector<std::string> labels;
  for (const context::Lookup& lookup : lookups) {
    if (std::ranges::count(labels, lookup.label()) == 0) labels.push_back(lookup.label());
  }
  if (!labels.empty()) run.notice(fmt::format("the {} looked up: {}", who, join(labels, "; ")));
  return labels;
}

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

void add_spend(Spend& spend, const Spend& more) {
  spend.calls += more.calls;
  spend.unpriced_calls += more.unpriced_calls;
  spend.input_tokens += more.input_tokens;
  spend.output_tokens += more.output_tokens;
  spend.dollars += more.dollars;
}

void add_usage(Spend& spend, const model::Usage& usage) {
  add_spend(spend, {1, usage.dollars ? 0 : 1, usage.input_tokens, usage.output_tokens, usage.dollars.value_or(0)});
}

}  // namespace stet::edit
