// The definitions that a change relies on.
#pragma once
#include <span>
#include <vector>

#include "jobs/review/input/names.h"
#include "jobs/review/input/places.h"

namespace stet::review {

/// For each called name, given the files that have it, its likeliest definitions, unless the diff shows one. For a
/// private field that no block defines, its other uses.
[[nodiscard]] Result<std::vector<Places>> definitions_of(const std::vector<CalledName>& called,
                                                         std::span<const Paths> files_with_name, ParsedFiles& files,
                                                         const Change& change);

}  // namespace stet::review
