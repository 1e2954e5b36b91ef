// What the main model may read but not change: the project's rules for agents, search hits and built-in knowledge.
#pragma once
#include <vector>

#include "jobs/edit/plan/plan.h"

namespace stet::edit {

/// Each AGENTS.md, or else CLAUDE.md, from the root down to the folders of the request's files, unless it has them.
[[nodiscard]] std::vector<Snapshot> agent_rules(const Services& services, const Request& request);
/// Best first. A search that fails or takes long only gives less.
[[nodiscard]] std::vector<Excerpt> related_excerpts(const Services& services, const Request& request, const Run& run);

}  // namespace stet::edit
