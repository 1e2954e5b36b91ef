#pragma once
#include <vector>

#include "frontends/shared/command.h"
#include "jobs/admin/admin.h"

namespace stet::hooks {
/// `stet hook`, with `install` and `uninstall`.
[[nodiscard]] std::vector<frontend::Command> commands();
/// For `stet doctor`.
[[nodiscard]] std::vector<admin::Check> check_hooks(const Services& services);
}  // namespace stet::hooks
