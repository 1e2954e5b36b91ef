// Which workspaces a session works in. An agent's current folder moves, even between the two hooks of one call.
#pragma once
#include <filesystem>
#include <vector>

#include "infra/store/store.h"
#include "jobs/watch/event.h"

namespace stet::watch {

/// Their roots, the one that it is in now first. It stays in those that it has left until the session ends.
[[nodiscard]] std::vector<std::filesystem::path> workspaces_of(const Event& event, store::Store& store);

}  // namespace stet::watch
