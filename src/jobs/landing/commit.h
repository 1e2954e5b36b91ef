// The only writer of users' files.
#pragma once
#include <string>
#include <string_view>

#include "jobs/landing/land.h"
#include "jobs/services.h"

namespace stet::landing {

/// Lands the accepted changes in the workspace's files. `summary` is the line that `stet log` shows.
[[nodiscard]] Result<Landed> commit(const Services& services, Proposal proposal, Accepted accepted,
                                    std::string_view summary, const Reconsider& reconsider = {});

/// Writes a whole text over the Snapshot that it was made from, outside the undo history: an editor's save.
/// Fails (Stale) if the file is no longer `base`. Gives notices for the user.
[[nodiscard]] Result<std::vector<std::string>> save(const Services& services, const Snapshot& base,
                                                    const std::string& text);

}  // namespace stet::landing
