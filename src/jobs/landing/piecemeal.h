// A Proposal that is settled one change at a time, while its files are being typed in. Its changes keep their indexes.
#pragma once
#include "jobs/landing/proposal.h"
#include "jobs/services.h"

namespace stet::landing {

/// Whether nothing is left of it, since it was written or its text has changed.
[[nodiscard]] inline bool is_spent(const Change& change) {
  return change.kind == Change::Kind::Text && change.splices.empty();
}

/// Carries the changes over to the files as they are now, and has the locks and the gate judge the `open` ones again.
[[nodiscard]] Result<> bring_up_to_date(const Services& services, Proposal& proposal, Accepted open);
/// The other changes, over what the `written` ones left.
[[nodiscard]] Proposal remainder_of(const Proposal& proposal, const Accepted& written);

}  // namespace stet::landing
