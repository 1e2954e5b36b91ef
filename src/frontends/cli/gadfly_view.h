#pragma once
#include <vector>

#include "core/text/snapshot.h"
#include "frontends/shared/console.h"
#include "jobs/gadfly/gadfly.h"

namespace stet::cli {
/// For each: where it is, its sentence with the span underlined, why, the rule and the question.
void print_annotations(frontend::Console& console, const Snapshot& note,
                       const std::vector<gadfly::Annotation>& annotations);
}  // namespace stet::cli
