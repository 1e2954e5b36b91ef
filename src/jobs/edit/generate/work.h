// What the main model has to read in full to cover a request, and how that is shared out if one prompt cannot hold it.
#pragma once
#include <cstddef>
#include <vector>

#include "jobs/edit/plan/plan.h"
#include "jobs/edit/source.h"

namespace stet::edit {

/// A piece of the fence, with the text that goes into the prompt for it.
struct Task {
  fence::Mark mark;
  std::vector<Span> shown;
};
using Work = std::vector<Task>;

/// What the marks open, or with none every file, in the order of the text. Empty for a question, and for an addition
/// that may go anywhere, since those have no extent.
[[nodiscard]] Work work_of(const Plan& plan, const Sources& sources);
/// In order, and apart.
[[nodiscard]] std::vector<Span> shown_for(const Work& work, const Source& source);
[[nodiscard]] std::size_t bytes_of(const Work& work, const Sources& sources);
/// Parts of at most `bytes`, but for a line that is longer. A long task is cut between its largest blocks.
[[nodiscard]] std::vector<Work> parts_of(const Work& work, const Sources& sources, std::size_t bytes);
/// The plan with only the files of `part`, and nothing else open.
[[nodiscard]] Plan plan_for_part(const Plan& plan, const Work& part);

}  // namespace stet::edit
