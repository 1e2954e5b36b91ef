#pragma once
#include <string>
#include <vector>

#include "jobs/review/input/plan.h"

namespace stet::review {

/// Cuts each long document to its sections that bear on the change, whose telling `names` these are. A failure only
/// warns.
void prune_documents(const Services& services, Plan& plan, const std::vector<std::string>& names, const Run& run);

}  // namespace stet::review
