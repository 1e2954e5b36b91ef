#include "frontends/shared/proposal_json.h"

#include "core/text/lines.h"
#include "infra/system/environment.h"
#include "jobs/landing/landing.h"

namespace stet::frontend {
namespace {

json::object file_json(const landing::FileChange& file) {
  const bool renamed = file.name != file.before->name;
  json::object entry{{"path", file.name},
                     {"action", !file.before->exists ? "create"
                                : !file.exists       ? "delete"
                                : renamed            ? "rename"
                                                     : "modify"}};
  if (renamed) entry["from"] = file.before->name;
  return entry;
}

json::array held_back_json(const landing::Proposal& proposal, const landing::Accepted& accepted) {
  const landing::Accepted waiting = proposal.held_back(accepted);
  if (waiting.empty()) return {};
  const landing::ChangeViews views(proposal);
  return json_array(waiting, [&](std::size_t index) {
    const landing::Change& change = proposal.changes[index];
    return json::object{{"file", proposal.bases[change.file].name},
                        {"startLine", views.lines(index).first},
                        {"endLine", views.lines(index).last},
                        {"reason", change.reason},
                        {"diff", views.diff(index)}};
  });
}

}  // namespace

json::object error_json(const Error& error) {
  return {{"error", json::object{{"kind", name_of(error.kind)}, {"message", error.message}, {"hint", error.hint}}}};
}

json::object refusal_json(const std::vector<patch::Refusal>& refusals) {
  json::object reported =
      error_json({ErrorKind::Refused, patch::explain(refusals), refusals.empty() ? "" : refusals.front().hint});
  const auto candidate = [](const patch::Candidate& one) {
    return json::object{{"startLine", one.lines.first}, {"endLine", one.lines.last}, {"text", one.text}};
  };
  reported["error"].get_object()["edits"] = json_array(refusals, [&](const patch::Refusal& one) {
    return json::object{{"index", one.index},        {"file", one.file},
                        {"code", name_of(one.code)}, {"message", one.message},
                        {"hint", one.hint},          {"candidates", json_array(one.candidates, candidate)}};
  });
  return reported;
}

json::object proposal_json(const landing::Proposal& proposal, const landing::Accepted& accepted,
                           std::string_view change_id) {
  return {{"changeId", change_id.empty() ? json::value() : json::value(change_id)},
          {"files", json_array(landing::file_changes(proposal, accepted), file_json)},
          {"edits", proposal.edit_count},
          {"heldBack", held_back_json(proposal, accepted)},
          {"diff", landing::diff_of(proposal, accepted)},
          {"notices", json_array(proposal.notices)}};
}

json::object mark_json(const fence::Mark& mark, std::string_view text) {
  const LineRange lines = LineIndex(text).lines_of(mark.span);
  return {{"directive", name_of(mark.directive)},
          {"source", name_of(mark.source)},
          {"file", mark.file},
          {"startLine", lines.first},
          {"endLine", lines.last},
          {"target", mark.target},
          {"reason", mark.reason}};
}

json::object history_json(const landing::HistoryEntry& entry) {
  return {{"id", entry.id},
          {"time", iso_time(entry.time_ms)},
          {"summary", entry.summary},
          {"files", json_array(entry.files)},
          {"undone", entry.undone}};
}

json::object reverted_json(const landing::Reverted& reverted) {
  const auto& [entry, diff] = reverted;
  return {{"changeId", entry.id},
          {"summary", entry.summary},
          {"files", json_array(entry.files)},
          {"undone", entry.undone},
          {"diff", diff}};
}

json::object spend_json(const Spend& spend) {
  const bool unknown = spend.calls > 0 && spend.unpriced_calls == spend.calls;
  return {{"calls", spend.calls},
          {"inputTokens", spend.input_tokens},
          {"outputTokens", spend.output_tokens},
          {"cost", unknown ? json::value() : json::value(spend.dollars)},
          {"unpricedCalls", spend.unpriced_calls}};
}

}  // namespace stet::frontend
