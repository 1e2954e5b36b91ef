// What a workspace's last command leaves for the next one: a single record of each kind.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "infra/store/bodies.h"
#include "infra/store/store.h"
#include "jobs/services.h"

namespace stet::edit {

[[nodiscard]] Result<std::string> id_of_workspace(const Services& services);

[[nodiscard]] Result<> keep_last(const Services& services, std::string_view kind, const json::value& body);

template <class Body>
[[nodiscard]] Result<std::optional<Body>> last_kept(const Services& services, std::string_view kind) {
  return store::get_body<Body>(*STET_TRY(services.store.records()), kind, STET_TRY(id_of_workspace(services)));
}

}  // namespace stet::edit
