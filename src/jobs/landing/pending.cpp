#include "jobs/landing/pending.h"

#include <fmt/format.h>

#include <cstdint>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/buffers.h"
#include "jobs/landing/propose.h"

namespace stet::landing {
namespace {

constexpr std::int64_t kPendingLifeMs = std::int64_t{24} * 60 * 60 * 1000;
constexpr std::string_view kProposalStep = "proposal";

std::string pending_kind(std::string_view step) { return fmt::format("pending_{}", step); }

std::unexpected<Error> no_longer_pending(std::string_view step, std::string_view id) {
  return fail(ErrorKind::NotFound, fmt::format("no {} with the id {} is waiting", step, shortened(id, 40)),
              "It was settled already, or is over a day old. Ask again.");
}

Result<> put_step(const Services& services, std::string_view step, const std::string& id, json::value body) {
  store::Records* records = STET_TRY(services.store.records());
  STET_TRY(records->expire(pending_kind(step), now_ms() - kPendingLifeMs));
  const std::string key = STET_TRY(workspace::project_key(services.store, services.workspace.root()));
  return records->put({pending_kind(step), id, key, std::move(body)});
}

Result<> check_visible(const Services& services, const Proposal& proposal) {
  std::vector<std::string> names;
  names.reserve(proposal.bases.size() + proposal.changes.size());
  for (const Snapshot& base : proposal.bases) names.push_back(base.name);
  for (const Change& change : proposal.changes) names.push_back(change.new_name);
  for (const patch::Refusal& refusal : proposal.refusals) {
    if (!refusal.candidates.empty()) names.push_back(refusal.file);
  }
  for (const std::string& name : names) {
    if (name.empty() || visible_name(services, name)) continue;
    return fail(ErrorKind::Refused, fmt::format("the reply would change {}, which the server does not offer", name),
                "Nothing was written. Ask again, or use the command line for dotfiles and ignored files.");
  }
  return {};
}

}  // namespace

Result<std::string> keep_step(const Services& services, std::string_view step, json::value body) {
  std::string id = random_hex(24);
  STET_TRY(put_step(services, step, id, std::move(body)));
  return id;
}

Result<json::value> kept_step(const Services& services, std::string_view step, std::string_view id) {
  auto record = STET_TRY(STET_TRY(services.store.records())->get(pending_kind(step), id));
  const std::string key = STET_TRY(workspace::project_key(services.store, services.workspace.root()));
  if (!record || record->scope != key || record->created_ms < now_ms() - kPendingLifeMs) {
    return no_longer_pending(step, id);
  }
  return std::move(record->body);
}

Result<PendingProposal> keep_proposal(const Services& services, PendingProposal pending) {
  STET_TRY(check_visible(services, pending.proposal));
  pending.id = STET_TRY(keep_step(services, kProposalStep, to_json(pending)));
  return pending;
}

Result<PendingProposal> pending_proposal(const Services& services, std::string_view id) {
  auto pending = from_json_leniently<PendingProposal>(STET_TRY(kept_step(services, kProposalStep, id)));
  pending.id = id;
  return pending;
}

Result<Landed> commit_pending(const Services& services, const PendingProposal& pending, const Accepted& accepted) {
  if (!accepted.empty()) {
    const auto refusals = check_accepted(services, pending.proposal, accepted);
    if (!refusals.empty()) return fail(ErrorKind::Refused, refusals.front().message, "Accept other changes, or none.");
  }
  // Whoever removes the record is the one to commit.
  if (!STET_TRY(STET_TRY(services.store.records())->remove(pending_kind(kProposalStep), pending.id))) {
    return no_longer_pending(kProposalStep, pending.id);
  }
  if (accepted.empty()) return Landed{.proposal = pending.proposal};
  auto landed = commit(services, pending.proposal, accepted, pending.summary);
  if (!landed) STET_TRY(put_step(services, kProposalStep, pending.id, to_json(pending)));
  return landed;
}

}  // namespace stet::landing
