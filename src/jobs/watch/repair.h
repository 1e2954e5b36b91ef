// Claims the steps that a turn's calls made, and puts back what they did to locked text.
#pragma once
#include <string>
#include <vector>

#include "jobs/watch/desk.h"
#include "jobs/watch/rulings.h"

namespace stet::watch {

enum class Repair {
  WhenSettled,  ///< A file that another call is still writing waits for a later hook.
  Now,
  Never,  ///< For calls that may not have run: it claims nothing, and only reports.
};

/// `git` is its state now, and `turn.git` its state before. Leaves word for the agent in the turn, and gives that for
/// the user.
[[nodiscard]] Result<std::string> repair(Desk& desk, Turn& turn, const GitState& git, Repair when);

/// As the turn began, and with HEAD as of its last hook.
[[nodiscard]] History history_of(Desk& desk, const Turn& turn);
/// One line for each breach, up to a few.
[[nodiscard]] std::string listed_breaches(const std::vector<Case>& cases);

}  // namespace stet::watch
