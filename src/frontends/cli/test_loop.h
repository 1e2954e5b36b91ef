// `stet edit --test`: run, show a failure to the model, write its repair, and run again.
#pragma once
#include "frontends/cli/preview.h"
#include "jobs/edit/edit.h"

namespace stet::cli {

/// Does nothing without a test command or a write. Repairs join the change of `settled`, which then reports on them
/// all.
[[nodiscard]] Result<> test_and_repair(const frontend::Invocation& invocation, const edit::Plan& plan,
                                       Approval approval, Settled& settled);

}  // namespace stet::cli
