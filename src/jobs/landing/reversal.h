// Takes one file's part of a past change back out of what that file holds now.
#pragma once
#include <string>

#include "core/text/change_set.h"
#include "core/text/snapshot.h"

namespace stet::landing {

struct Reversal {
  Snapshot written;  ///< What the change left.
  Snapshot now;
  Snapshot wanted;
  ChangeSet changes;     ///< From `now` to `wanted`.
  std::string obstacle;  ///< Why some or all of it stays: "has been deleted since". Empty if none does.
};

/// The change turned `original` into `written`.
[[nodiscard]] Reversal reversal_of(Snapshot original, Snapshot written, Snapshot now);
/// Says what the reversal breaks that it would not have, had the file been left alone. Empty if nothing.
[[nodiscard]] std::string syntax_lost_by(const Reversal& reversal, const Snapshot& original);

}  // namespace stet::landing
