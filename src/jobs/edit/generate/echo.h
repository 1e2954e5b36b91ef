// A small model may copy the prompt's own words into the file, such as its list of marks.
#pragma once
#include <string_view>

#include "jobs/edit/plan/plan.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

/// Refuses the Proposal if it adds a line of `prompt` that comes from no file, reference or message of the plan.
void refuse_echoes(std::string_view prompt, const Plan& plan, landing::Proposal& proposal);

}  // namespace stet::edit
