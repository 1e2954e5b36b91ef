#pragma once
#include "jobs/review/merge/merge.h"
#include "jobs/services.h"

namespace stet::review {
/// The small model, or `merge.model`. None without one, or with `merge.useLLM: false`. A failure only warns.
/// The arguments must outlive it.
[[nodiscard]] Referee model_referee(const Services& services, const config::Config& config, const Run& run);
}  // namespace stet::review
