// From a script to the bytes that it changes.
#pragma once
#include "core/patch/sketch/alignment.h"
#include "core/text/change_set.h"

namespace stet::patch {

/// New rows take the file's indentation and line ends, and a new definition is set off as the file's own are.
[[nodiscard]] ChangeSet change_of(const LineTree& file, const Block& block, const Script& script);

/// The change that takes out the rows which the script matches.
[[nodiscard]] ChangeSet removal_of_matches(const LineTree& file, const Script& script);
}  // namespace stet::patch
