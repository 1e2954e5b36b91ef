#include "jobs/edit/last_record.h"

#include "core/base/hash.h"
#include "infra/store/store.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {
namespace {

std::string id_of_workspace(const Services& services) { return hash_hex(services.workspace.root().string()); }

}  // namespace

Result<> keep_last(const Services& services, std::string_view kind, const json::object& body) {
  return STET_TRY(services.store.records())->put({std::string(kind), id_of_workspace(services), "", body});
}

Result<std::optional<json::value>> last_kept(const Services& services, std::string_view kind) {
  auto record = STET_TRY(STET_TRY(services.store.records())->get(kind, id_of_workspace(services)));
  return record ? std::optional(std::move(record->body)) : std::nullopt;
}

}  // namespace stet::edit
