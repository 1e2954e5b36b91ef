#pragma once
#include <string>

#include "jobs/review/input/plan.h"

namespace stet::review {
/// When the documents pass `maxContextTokens`, each large one keeps only the sections that bear most on `topic`:
/// as `context.model` picks them under `intelligentPruning`, or else by keywords.
void prune_documents(const Services& services, Plan& plan, const std::string& topic, const Run& run);
}  // namespace stet::review
