// What the user does with a thread's changes and wordings.
#include <algorithm>

#include "infra/workspace/workspace.h"
#include "jobs/edit/stats/metrics.h"
#include "jobs/edit/thread/records.h"

namespace stet::edit {
namespace {

std::unexpected<Error> settled_already() {
  return fail(ErrorKind::Stale, "that was settled already, perhaps in another tab", "Nothing more was written.");
}

Result<> check_acceptable(const landing::Proposal& proposal, const landing::Accepted& chosen, bool waives) {
  for (const std::size_t index : chosen) {
    const landing::Change& change = proposal.changes.at(index);
    if (landing::is_spent(change))
      return fail(ErrorKind::Stale, "the text there has changed since", "Nothing was written. Ask again.");
    if (change.held_back && !waives) return fail(ErrorKind::NeedsUser, change.reason, "Nothing was written.");
  }
  return {};
}

Result<std::string> accept_wording(const Services& services, std::string_view name, const Exchange& exchange,
                                   std::size_t index) {
  if (index >= exchange.wordings.size()) return settled_already();
  const Snapshot file = STET_TRY(services.workspace.read(name));
  const std::string& wording = exchange.wordings[index].text;
  const auto proposal = propose_suggestion(services, file, exchange.selection.value(), wording);
  if (!proposal && proposal.error().kind == ErrorKind::Refused)
    return fail(ErrorKind::Stale, "those words have changed since", "Nothing was replaced. Select them again.");
  if (!proposal) return std::unexpected(proposal.error());
  if (proposal->refused()) return fail(ErrorKind::Refused, proposal->refusals.front().message, "Nothing was replaced.");
  STET_TRY(check_acceptable(*proposal, proposal->all(), false));
  std::string id = STET_TRY(landing::commit(services, *proposal, proposal->all(), "Reword: " + wording)).change_id;
  if (id.empty()) return fail(ErrorKind::Stale, "the file has just changed", "Nothing was replaced. Try again.");
  STET_TRY(update_exchange(services, name, exchange.id, [&](Exchange& stored) {
    stored.stage = Exchange::Stage::Done;
    stored.changes = {{"", exchange.selection->quote, wording, Standing::Accepted, id}};
  }));
  return id;
}

/// With the other ends of each move.
landing::Accepted with_ties(const landing::Proposal& proposal, const landing::Accepted& chosen) {
  landing::Accepted all = chosen;
  for (const std::size_t other : proposal.all()) {
    const std::size_t tie = proposal.changes[other].tie;
    if (tie != 0 && std::ranges::any_of(chosen, [&](std::size_t one) { return proposal.changes.at(one).tie == tie; }))
      all.insert(other);
  }
  return all;
}

/// Writes them, and leaves the others waiting under a new id.
Result<std::string> write_some(const Services& services, landing::PendingProposal& pending,
                               const landing::Accepted& chosen) {
  const landing::Landed landed = STET_TRY(landing::commit_pending(services, pending, chosen));
  pending.proposal = landing::remainder_of(landed.proposal, landed.needs_approval ? landing::Accepted() : chosen);
  pending.proposal.refusals.clear();
  pending = STET_TRY(landing::keep_proposal(services, pending));
  return landed.change_id;
}

/// Undoes a write, and has its changes wait again.
Result<> reopen(const Services& services, std::string_view file, Exchange exchange, const std::string& change_id) {
  if (exchange.step_id.empty() || !exchange.earlier_steps.contains(change_id)) return settled_already();
  const std::string step_id = exchange.earlier_steps[change_id];
  const landing::PendingProposal pending = STET_TRY(landing::pending_proposal(services, step_id));
  STET_TRY(landing::undo(services, change_id));
  STET_TRY(update_exchange(services, file, exchange.id, [&](Exchange& stored) {
    stored.step_id = step_id;
    stored.earlier_steps.erase(change_id);
    for (OfferedChange& change : stored.changes) {
      if (change.change_id == change_id) change = {change.section, change.removed, change.added};
    }
    exchange = stored;
  }));
  record_decision(services, pending.plan_id, pending.proposal, changes_with(Standing::Accepted, exchange));
  return {};
}

Result<std::string> decide_changes(const Services& services, std::string_view file, Exchange exchange,
                                   const Decision& decision) {
  const landing::Accepted undecided =
      changes_with(decision.fate == Standing::Open ? Standing::Rejected : Standing::Open, exchange);
  if (exchange.step_id.empty() || !std::ranges::includes(undecided, decision.changes)) return settled_already();
  landing::PendingProposal pending = STET_TRY(waiting_proposal(services, exchange));
  landing::Accepted chosen = with_ties(pending.proposal, decision.changes);
  std::string change_id;
  std::string earlier_step;
  if (decision.fate == Standing::Accepted) {
    STET_TRY(check_acceptable(pending.proposal, chosen, decision.waives));
    earlier_step = STET_TRY(landing::keep_proposal(services, pending)).id;
    change_id = STET_TRY(write_some(services, pending, chosen));
    if (change_id.empty()) chosen.clear();
  }
  STET_TRY(update_exchange(services, file, exchange.id, [&](Exchange& stored) {
    if (decision.fate == Standing::Accepted) stored.step_id = pending.id;
    if (!change_id.empty()) stored.earlier_steps[change_id] = earlier_step;
    for (const std::size_t index : chosen) {
      stored.changes.at(index).fate = decision.fate;
      stored.changes[index].change_id = change_id;
    }
    exchange = stored;
  }));
  record_decision(services, pending.plan_id, pending.proposal, changes_with(Standing::Accepted, exchange));
  if (!chosen.empty()) return change_id;
  return fail(ErrorKind::Stale, "the file or its locks have just changed", "Nothing was written. Look again.");
}

}  // namespace

Result<std::string> decide(const Services& services, std::string_view file, std::string_view id,
                           const Decision& decision) {
  Exchange exchange = STET_TRY(read_exchange(services, file, id));
  if (decision.changes.empty()) {
    STET_TRY(update_exchange(services, file, id, [](Exchange& stored) { stored.stage = Exchange::Stage::Done; }));
    return "";
  }
  if (exchange.stage == Exchange::Stage::Wordings && decision.fate == Standing::Accepted)
    return accept_wording(services, file, exchange, *decision.changes.begin());
  const std::size_t first = *decision.changes.begin();
  if (decision.fate == Standing::Open && changes_with(Standing::Accepted, exchange).contains(first)) {
    STET_TRY(reopen(services, file, exchange, exchange.changes[first].change_id));
    return "";
  }
  return decide_changes(services, file, std::move(exchange), decision);
}

}  // namespace stet::edit
