#include "jobs/edit/stats/ledger.h"

#include "infra/store/history.h"
#include "infra/store/store.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {
namespace {

constexpr std::size_t kRecentEdits = 50;
constexpr std::size_t kMostRejections = 3;

Result<> merge_into_record(const Services& services, std::string_view id, const json::object& fields) {
  auto* records = STET_TRY(services.store.records());
  STET_TRY(store::expire_history(*records, kEditRecord));
  const store::Record fresh{std::string(kEditRecord), std::string(id), services.workspace.root().string(),
                            json::object()};
  STET_TRY(records->update(fresh, [&](json::value& body) -> Result<> {
    for (const auto& [key, value] : fields) body.as_object()[key] = value;
    return {};
  }));
  return {};
}

}  // namespace

void note_edit(const Services& services, std::string_view id, const json::object& fields) {
  if (id.empty()) return;
  const auto noted = merge_into_record(services, id, fields);
  if (!noted) services.store.warn("this edit is missing from the statistics: " + noted.error().message);
}

json::object spend_note(const Spend& spend) {
  return {{"tokens", spend.input_tokens + spend.output_tokens},
          {"cost", spend.unpriced_calls > 0 ? json::value() : json::value(spend.dollars)}};
}

json::array recent_rejections(const Services& services) {
  json::array rejections;
  const auto records = services.store.records();
  if (!records) return rejections;
  const auto recent = (*records)->list({std::string(kEditRecord), services.workspace.root().string(), kRecentEdits});
  for (const auto& record : recent.value_or(std::vector<store::Record>())) {
    const auto& body = record.body;
    const bool rejected = bool_field(body, "marksRight") == false || integer_field(body, "taken") == 0;
    if (!rejected || array_field(body, "targets").empty() || rejections.size() == kMostRejections) continue;
    rejections.emplace_back(json::object{{"Request", field(body, "request")}, {"Targets", field(body, "targets")}});
  }
  return rejections;
}

}  // namespace stet::edit
