// The prompt of `stet edit`, at which a proposal is questioned and refined before it is written.
#pragma once
#include "frontends/shared/command.h"
#include "jobs/edit/edit.h"

namespace stet::cli {

/// `setting` has the files, the fence and the history that every request starts from.
[[nodiscard]] Result<frontend::Exit> converse(const frontend::Invocation& invocation, edit::Request setting);

}  // namespace stet::cli
