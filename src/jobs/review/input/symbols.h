// Context by symbol: the code that a change can break, and the code that it relies on.
#pragma once
#include <string>
#include <vector>

#include "infra/context/gather.h"
#include "infra/context/tree.h"
#include "jobs/review/input/names.h"

namespace stet::review {

using Passages = Result<std::vector<context::Document>>;

/// The overrides and uses of each changed definition, then what the change calls, then the tests that use it, in a
/// fifth of the context's budget. Not masked. Nothing comes from the sorted files of `unsent`.
[[nodiscard]] Passages symbol_context(const context::Tree& tree, const Change& change, const ChangedNames& names,
                                      const std::vector<std::string>& unsent, const Run& run);

}  // namespace stet::review
