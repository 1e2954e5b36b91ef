// A turn as one entry of the journal.
#pragma once
#include <string>

#include "jobs/watch/desk.h"

namespace stet::watch {

/// The entry leads from each file as it would be without the turn to the file as it is, so it holds nothing that a
/// person typed in between. It needs a full look first. Gives word for the user of any file that is left out.
[[nodiscard]] Result<std::string> record_turn(Desk& desk, Turn& turn);

}  // namespace stet::watch
