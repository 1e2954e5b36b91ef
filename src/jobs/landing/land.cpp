#include "jobs/landing/land.h"

#include "jobs/landing/propose.h"
#include "jobs/landing/refresh.h"

namespace stet::landing {
namespace {

Result<Landed> try_to_land(const Services& services, Proposal proposal, Accepted accepted,
                           const OpenDestination& open) {
  if (!proposal.refused() && accepted != proposal.allowed()) {
    proposal.refusals = check_accepted(services, proposal, accepted);
  }
  const bool refused = proposal.refused();
  Landed landed{{}, std::move(proposal), std::move(accepted), refused};
  if (refused || landed.accepted.empty()) return landed;
  const Destination destination = STET_TRY(open(landed.proposal));
  if (destination.current != landed.proposal.bases) {
    Refreshed now = STET_TRY(refresh(services, landed.proposal, landed.accepted, destination.current));
    landed = {{}, std::move(now.proposal), std::move(now.accepted), now.differs};
    if (landed.needs_approval) return landed;
  }
  landed.change_id = STET_TRY(destination.write(landed.proposal, landed.accepted));
  return landed;
}

}  // namespace

Result<Landed> land(const Services& services, Proposal proposal, Accepted accepted, const OpenDestination& open,
                    const Reconsider& reconsider) {
  // Each round means that another writer got in first, and so has finished.
  for (;;) {
    Landed landed = STET_TRY(try_to_land(services, std::move(proposal), std::move(accepted), open));
    if (!landed.needs_approval || landed.proposal.refused() || !reconsider) return landed;
    auto chosen = STET_TRY(reconsider(landed.proposal));
    if (!chosen) return landed;
    proposal = std::move(landed.proposal);
    accepted = std::move(*chosen);
  }
}

}  // namespace stet::landing
