// What each job adds to `stats` and `doctor`. jobs/admin lies below the jobs, so they are handed to it.
#pragma once
#include <span>

#include "jobs/admin/admin.h"

namespace stet::frontend {

[[nodiscard]] std::span<const admin::JobMeasures> job_measures();
[[nodiscard]] std::span<const admin::ConfigCheck> job_config_checks();

}  // namespace stet::frontend
