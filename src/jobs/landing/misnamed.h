// Paths of a reply that are nearly those of the workspace's files.
#pragma once
#include "core/patch/resolve.h"
#include "jobs/services.h"

namespace stet::landing {

/// Refuses to make a file or folder that differs from another only in case, or that repeats the tree below `b/`.
void refuse_clashing_names(const Services& services, patch::Resolution& resolution);
/// Names the file that a refused path may mean, if only one ends as it does and `read` may read it.
void suggest_files(const Services& services, patch::Resolution& resolution, const patch::Reader& read);

}  // namespace stet::landing
