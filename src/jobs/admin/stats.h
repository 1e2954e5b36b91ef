#pragma once
#include <span>
#include <vector>

#include "core/base/error.h"
#include "jobs/measures.h"
#include "jobs/services.h"

namespace stet::admin {

using JobMeasures = Result<MeasureGroup> (*)(const Services&);

/// Each job's measures, then what the model calls have used: in all, by model and by purpose.
[[nodiscard]] Result<std::vector<MeasureGroup>> gather_stats(const Services& services,
                                                             std::span<const JobMeasures> jobs);

}  // namespace stet::admin
