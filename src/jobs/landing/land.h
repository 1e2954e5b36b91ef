// Hands a Proposal's changes to where the text lives, however that text has moved since they were made.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jobs/landing/proposal.h"
#include "jobs/services.h"

namespace stet::landing {

struct Landed {
  std::string change_id;  ///< Empty if nothing was written, or not to files.
  /// What was written, carried over if the text had moved on. When `needs_approval`, what would be written now.
  Proposal proposal;
  Accepted accepted;
  /// The text or the locks have changed, so that they are refused, held back or not quite as approved. Nothing was
  /// written.
  bool needs_approval = false;
};

/// The text as it is now: files, an editor's buffer or a stored document. Other writers wait while it lives.
struct Destination {
  std::vector<Snapshot> current;                                               ///< One for each base, in order.
  std::function<Result<std::string>(const Proposal&, const Accepted&)> write;  ///< Gives the change's id, if any.
};
using OpenDestination = std::function<Result<Destination>(const Proposal&)>;

/// Chooses again among changes that are not quite those approved. Nothing leaves them unwritten.
using Reconsider = std::function<Result<std::optional<Accepted>>(Proposal& now)>;

/// Writes the accepted changes, all or none. What was typed meanwhile is never overwritten.
[[nodiscard]] Result<Landed> land(const Services& services, Proposal proposal, Accepted accepted,
                                  const OpenDestination& open, const Reconsider& reconsider = {});

}  // namespace stet::landing
