// A planner marks what it has seen. Where the request's own words reach further, so must the marks.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "jobs/edit/plan/scope.h"
#include "jobs/edit/plan/triage.h"

namespace stet::edit {

/// Adds a mark on each use of a renamed name, and widens the marks to their files if the request is about those whole.
void extend_to_request(const Request& request, const FileScope& scope, std::vector<fence::Mark>& marks);
/// For Plan::doubt.
[[nodiscard]] std::string doubt_about(const Triage& found, const FileScope& scope, std::string_view message);

}  // namespace stet::edit
