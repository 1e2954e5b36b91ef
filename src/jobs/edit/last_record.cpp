#include "jobs/edit/last_record.h"

#include "core/base/hash.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {

std::string id_of_workspace(const Services& services) { return hash_hex(services.workspace.root().string()); }

Result<> keep_last(const Services& services, std::string_view kind, const json::value& body) {
  return STET_TRY(services.store.records())->put({std::string(kind), id_of_workspace(services), "", body});
}

}  // namespace stet::edit
