// A review's findings and Gadfly's annotations as diagnostics.
#pragma once
#include <vector>

#include "frontends/shared/diagnostics.h"
#include "jobs/gadfly/gadfly.h"
#include "jobs/review/review.h"

namespace stet::frontend {

[[nodiscard]] DiagnosticReport diagnostics_of(const review::Review& review);
[[nodiscard]] std::vector<Diagnostic> diagnostics_of(const Snapshot& note,
                                                     const std::vector<gadfly::Annotation>& annotations);

}  // namespace stet::frontend
