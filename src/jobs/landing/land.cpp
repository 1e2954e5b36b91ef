#include "jobs/landing/land.h"

#include "jobs/landing/gating.h"
#include "jobs/landing/propose.h"
#include "jobs/landing/refresh.h"

namespace stet::landing {
namespace {

/// Whether the accepted changes still pass, if the text, the locks or the choice of them differ from when they did.
Result<bool> still_passes(const Services& services, Landed& landed, bool is_as_proposed) {
  Proposal& proposal = landed.proposal;
  LockBook book(services.workspace);
  for (const Snapshot& base : proposal.bases) STET_TRY(book.entries_on(base.name));
  if (is_as_proposed && proposal.locks_revision == book.revision()) return true;
  const std::size_t count = landed.accepted.size();
  const std::vector<FencedFile> files = STET_TRY(fenced_files(proposal, book));
  STET_TRY(hold_locked(proposal, landed.accepted, files, book));
  hold_breaches(proposal, landed.accepted, files);
  proposal.locks_revision.reset();
  return landed.accepted.size() == count;
}

Result<Landed> try_to_land(const Services& services, Proposal proposal, Accepted accepted,
                           const OpenDestination& open) {
  Landed landed{{}, std::move(proposal), std::move(accepted), true};
  if (landed.proposal.refused()) return landed;
  if (landed.accepted.empty()) return Landed{.proposal = std::move(landed.proposal)};
  const Destination destination = STET_TRY(open(landed.proposal));
  const bool has_moved = destination.current != landed.proposal.bases;
  const bool is_as_proposed = !has_moved && landed.accepted == landed.proposal.allowed();
  const bool is_as_approved = !has_moved || refresh(landed.proposal, landed.accepted, destination.current);
  if (!landed.proposal.refused() && !(is_as_proposed && landed.proposal.locks_revision)) {
    landed.proposal.refusals = check_accepted(services, landed.proposal, landed.accepted);
  }
  if (landed.proposal.refused() || !STET_TRY(still_passes(services, landed, is_as_proposed)) || !is_as_approved)
    return landed;
  landed.needs_approval = false;
  landed.change_id = STET_TRY(destination.write(landed.proposal, landed.accepted));
  return landed;
}

}  // namespace

Result<Landed> land(const Services& services, Proposal proposal, Accepted accepted, const OpenDestination& open,
                    const Reconsider& reconsider) {
  // Each round holds back one more change, or means that another writer got in first and so has finished.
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
