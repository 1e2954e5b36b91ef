// The two halves of one request to `stet edit`, whether it was an argument or typed at the prompt.
#pragma once
#include <optional>

#include "frontends/cli/preview.h"
#include "jobs/edit/edit.h"

namespace stet::cli {

/// Plans, asks what a terminal can settle, and generates. Nothing if the user quits.
[[nodiscard]] Result<std::optional<edit::Outcome>> outcome_of(const frontend::Invocation& invocation,
                                                              const edit::Request& request);
/// Shows it, writes what is approved, and runs the tests on that.
[[nodiscard]] Result<Settled> settle_outcome(const frontend::Invocation& invocation, const edit::Outcome& outcome,
                                             Approval approval);
/// The line that `stet log` shows.
[[nodiscard]] std::string summary_of(const edit::Request& request);

}  // namespace stet::cli
