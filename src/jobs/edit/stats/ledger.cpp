#include "jobs/edit/stats/ledger.h"

#include <algorithm>

#include "core/base/codec.h"
#include "infra/store/bodies.h"
#include "infra/store/history.h"
#include "infra/store/store.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {
namespace {

constexpr std::string_view kEditRecord = "edit";
constexpr std::size_t kRecentEdits = 50;
constexpr std::size_t kMostRejections = 3;

Result<> merge_into_record(const Services& services, std::string_view id, const EditRecord& fields) {
  auto* records = STET_TRY(services.store.records());
  STET_TRY(store::expire_history(*records, kEditRecord));
  const std::string key = STET_TRY(workspace::project_key(services.store, services.workspace.root()));
  const store::Record fresh{std::string(kEditRecord), std::string(id), key, json::object()};
  const json::value written = to_json(fields);
  STET_TRY(records->update(fresh, [&](json::value& body) -> Result<> {
    for (const auto& [key, value] : written.get_object()) {
      if (!value.is_null()) body.as_object()[key] = value;
    }
    return {};
  }));
  return {};
}

}  // namespace

void note_edit(const Services& services, std::string_view id, const EditRecord& fields) {
  if (id.empty()) return;
  const auto noted = merge_into_record(services, id, fields);
  if (!noted) services.store.warn("this edit is missing from the statistics: " + noted.error().message);
}

Result<std::vector<EditRecord>> all_edits(const Services& services) {
  return store::list_bodies<EditRecord>(*STET_TRY(services.store.records()), {std::string(kEditRecord)});
}

std::vector<EditRecord> recent_rejections(const Services& services) {
  const auto records = services.store.records();
  const auto key = workspace::project_key(services.store, services.workspace.root());
  if (!records || !key) return {};
  const store::RecordQuery recent{std::string(kEditRecord), *key, kRecentEdits};
  auto edits = store::list_bodies<EditRecord>(**records, recent).value_or(std::vector<EditRecord>());
  std::erase_if(edits, [](const EditRecord& edit) {
    const bool rejected = edit.marks_right == false || edit.taken == 0;
    return !rejected || !edit.targets || edit.targets->empty();
  });
  edits.resize(std::min(edits.size(), kMostRejections));
  return edits;
}

}  // namespace stet::edit
