// The lines that a changed definition can harm.
#pragma once
#include "jobs/review/input/names.h"
#include "jobs/review/input/places.h"

namespace stet::review {

/// Among `paths`, and outside the diff: its overrides, its uses and, if it is gone, whatever else still has its name.
[[nodiscard]] Places users_of(const ChangedSymbol& symbol, const Paths& paths, const ParsedFiles& files,
                              const Change& change);

}  // namespace stet::review
