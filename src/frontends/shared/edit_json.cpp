#include "frontends/shared/edit_json.h"

#include <algorithm>

#include "frontends/shared/proposal_json.h"
#include "infra/system/environment.h"

namespace stet::frontend {
namespace {

json::array plan_marks_json(const std::vector<fence::Mark>& marks, const std::vector<Snapshot>& files) {
  return json_array(marks, [&](const fence::Mark& mark) {
    const auto file = std::ranges::find(files, mark.file, &Snapshot::name);
    return mark_json(mark, file == files.end() ? std::string_view() : file->text);
  });
}

}  // namespace

json::object plan_json(const edit::Plan& plan) {
  const auto& files = plan.request.files;
  const auto option_json = [&](const edit::Reading& reading) {
    return json::object{{"label", reading.label}, {"marks", plan_marks_json(reading.marks, files)}};
  };
  return {{"type", name_of(plan.type)},
          {"isActionable", plan.actionable()},
          {"questions", json_array(plan.questions)},
          {"files", json_array(files, [](const Snapshot& file) { return file.name; })},
          {"marks", plan_marks_json(plan.marks, files)},
          {"options", json_array(plan.options, option_json)},
          {"confidence", plan.confidence ? json::value(*plan.confidence / 10.0) : json::value()},
          {"usedFallback", plan.used_fallback()},
          {"fallbackReason", plan.used_fallback() ? json::value(plan.fallback) : json::value()}};
}

json::object outcome_json(const edit::Outcome& outcome, json::object settled) {
  json::object result{{"changeId", nullptr}, {"heldBack", json::array()}, {"diff", ""}};
  for (auto& [key, value] : plan_json(outcome.plan)) result[key] = std::move(value);
  result["files"] = json::array();
  result["answer"] = outcome.answer.empty() ? json::value() : json::value(outcome.answer);
  for (auto& [key, value] : settled) result[key] = std::move(value);
  return result;
}

json::object chat_entry_json(const edit::ChatEntry& entry) {
  return {{"message", entry.message}, {"response", entry.response},     {"time", iso_time(entry.time_ms)},
          {"diff", entry.diff},       {"updated", !entry.diff.empty()}, {"undone", entry.undone}};
}

}  // namespace stet::frontend
