// What a user names on a command line, or a client in a list of paths.
#pragma once
#include <string>

#include "core/base/error.h"
#include "jobs/edit/request.h"
#include "jobs/services.h"

namespace stet::edit {

/// Adds a file, which may be missing, a folder or a glob. `name` is canonical. Fails (Usage) on a folder or a glob that
/// holds no file.
[[nodiscard]] Result<> add_argument(const Services& services, const std::string& name, Request& request);

}  // namespace stet::edit
