// What a workspace's last command leaves for the next one: a single record of each kind.
#pragma once
#include <optional>
#include <string_view>

#include "core/base/json.h"
#include "jobs/services.h"

namespace stet::edit {

[[nodiscard]] Result<> keep_last(const Services& services, std::string_view kind, const json::object& body);
[[nodiscard]] Result<std::optional<json::value>> last_kept(const Services& services, std::string_view kind);

}  // namespace stet::edit
