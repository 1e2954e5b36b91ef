#pragma once
#include <vector>

#include "core/text/snapshot.h"
#include "jobs/review/merge/merge.h"
#include "jobs/services.h"

namespace stet::review {
/// Merges reviews that were made elsewhere, each the JSON of {provider, findings}. Their lines are taken on trust.
[[nodiscard]] Result<Merged> merge_files(const Services& services, const std::vector<Snapshot>& files, const Run& run);
}  // namespace stet::review
