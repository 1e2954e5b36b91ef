// Committing a proposal, and the history with its undo and redo.
#include <fmt/format.h>

#include "frontends/http/routes/changes_json.h"
#include "frontends/http/routes/routes.h"
#include "frontends/shared/proposal_json.h"
#include "jobs/edit/edit.h"

namespace stet::http {
namespace {

constexpr std::size_t kHistoryShown = 200;

Result<landing::Accepted> read_accepted(const Fields& body, const landing::Proposal& proposal) {
  if (proposal.refused()) return fail(ErrorKind::Refused, "this proposal was refused", "Ask again.");
  if (!body.has("accepted")) return proposal.allowed();
  const std::vector<std::size_t> indexes = STET_TRY(body.counts("accepted"));
  landing::Accepted accepted(indexes.begin(), indexes.end());
  if (accepted.empty() || *accepted.rbegin() < proposal.changes.size()) return accepted;
  return body.wrong("accepted", fmt::format("an array of indexes below {}", proposal.changes.size()));
}

Result<Reply> post_commit(const Call& call) {
  landing::PendingProposal pending = STET_TRY(landing::pending_proposal(call.services, call.ids[0]));
  const landing::Accepted accepted = STET_TRY(read_accepted(call.body, pending.proposal));
  landing::Landed landed = STET_TRY(landing::commit_pending(call.services, pending, accepted));
  if (!landed.needs_approval) {
    if (!pending.plan_id.empty()) edit::record_decision(call.services, pending.plan_id, pending.proposal, accepted);
    const json::value id = landed.change_id.empty() ? json::value() : json::value(landed.change_id);
    return Reply{json::object{{"changeId", id}, {"proposal", nullptr}}};
  }
  if (landed.proposal.refused()) return refusal_reply(landed.proposal);
  pending.proposal = std::move(landed.proposal);
  json::object offered = STET_TRY(offer_proposal(call.services, std::move(pending)));
  return Reply{json::object{{"changeId", nullptr}, {"proposal", std::move(offered)}}};
}

Result<Reply> get_history(const Call& call) {
  const auto entries = STET_TRY(landing::history(call.services, kHistoryShown));
  return Reply{json::object{{"changes", json_array(entries, frontend::history_json)}}};
}

Result<Reply> post_undo(const Call& call) {
  return Reply{frontend::history_json(STET_TRY(landing::undo(call.services, call.ids[0])).entry)};
}

Result<Reply> post_redo(const Call& call) {
  return Reply{frontend::history_json(STET_TRY(landing::redo(call.services, call.ids[0])).entry)};
}

}  // namespace

std::vector<Route> landing_routes() {
  return {
      {"POST", "/api/proposals/{id}/commit", post_commit},
      {"GET", "/api/history", get_history},
      {"POST", "/api/history/{id}/undo", post_undo},
      {"POST", "/api/history/{id}/redo", post_redo},
  };
}

}  // namespace stet::http
