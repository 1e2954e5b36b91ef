#pragma once
#include "core/base/error.h"
#include "jobs/measures.h"
#include "jobs/services.h"

namespace stet::review {
/// What `stet stats` knows about the reviews of all projects in the store.
[[nodiscard]] Result<MeasureGroup> measures(const Services& services);
}  // namespace stet::review
