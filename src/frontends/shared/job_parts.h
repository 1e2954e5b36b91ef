// What each job adds to `stats` and `doctor`. jobs/admin lies below the jobs, so they are handed to it.
#pragma once
#include <span>
#include <vector>

#include "jobs/admin/admin.h"

namespace stet::frontend {

/// What another front end adds to `doctor`.
using MoreChecks = std::vector<admin::Check> (*)(const Services&);

[[nodiscard]] std::span<const admin::JobMeasures> job_measures();
[[nodiscard]] std::span<const admin::ConfigCheck> job_config_checks();

}  // namespace stet::frontend
