// The paths in a request's own words: bare, as @path, or in a pasted traceback.
#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "infra/context/tree.h"
#include "jobs/edit/request.h"
#include "jobs/services.h"

namespace stet::edit {

/// In the order of the message, and perhaps more than once. One that does not exist is to be created.
[[nodiscard]] Result<std::vector<Snapshot>> mentioned_files(const Services& services, const context::Tree& tree,
                                                            const Request& request);
/// Nothing unless `path` is free, and search would cover it once it is made.
[[nodiscard]] std::optional<Snapshot> new_file(const Services& services, std::string_view path);

}  // namespace stet::edit
