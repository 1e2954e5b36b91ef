// What `stet stats` knows about edits. A store that fails here warns, and never fails an edit.
#pragma once
#include <string_view>

#include "jobs/landing/landing.h"
#include "jobs/measures.h"
#include "jobs/services.h"

namespace stet::edit {

/// Notes which changes the user took after seeing them; none is a rejection. Not for `--yes` or a dry run.
void record_decision(const Services& services, std::string_view plan_id, const landing::Proposal& proposal,
                     const landing::Accepted& accepted);

[[nodiscard]] Result<MeasureGroup> measures(const Services& services);

}  // namespace stet::edit
