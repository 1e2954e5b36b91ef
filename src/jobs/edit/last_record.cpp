#include "jobs/edit/last_record.h"

#include "core/base/hash.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {

Result<std::string> id_of_workspace(const Services& services) {
  return hash_hex(STET_TRY(workspace::project_key(services.store, services.workspace.root())));
}

Result<> keep_last(const Services& services, std::string_view kind, const json::value& body) {
  const std::string id = STET_TRY(id_of_workspace(services));
  return STET_TRY(services.store.records())->put({std::string(kind), id, "", body});
}

}  // namespace stet::edit
