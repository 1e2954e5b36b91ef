// Whether a text that is put together from parts of two others makes sense. The gate answers only for what is locked.
#pragma once
#include "core/text/change_set.h"
#include "jobs/landing/fenced_files.h"

namespace stet::landing {

/// `taken` is the part of the way from `before` to `after` that is to stand. Its result must lose nothing that both
/// have, double nothing, have each block without a lock as one of the two has it, and be indented as
/// evenly as they are.
[[nodiscard]] bool is_coherent(const FencedFile& before, const outline::OutlinedText& after, const ChangeSet& taken);

}  // namespace stet::landing
