#include "frontends/operations/proposals.h"

#include <fmt/format.h>

#include "frontends/operations/operations.h"
#include "jobs/edit/edit.h"

namespace stet::operations {
namespace {

ChangedFile changed_file_of(const landing::FileChange& file) {
  using enum ChangedFile::Action;
  const bool renamed = file.name != file.before->name;
  return {.path = file.name,
          .action = !file.before->exists ? Create
                    : !file.exists       ? Delete
                    : renamed            ? Rename
                                         : Modify,
          .from = renamed ? file.before->name : ""};
}

std::vector<HeldBackChange> held_back_of(const landing::Proposal& proposal, const landing::Accepted& accepted) {
  const landing::Accepted waiting = proposal.held_back(accepted);
  if (waiting.empty()) return {};
  const landing::ChangeViews views(proposal);
  return list_of(waiting, [&](std::size_t index) {
    const landing::Change& change = proposal.changes[index];
    return HeldBackChange{.file = proposal.bases[change.file].name,
                          .start_line = views.lines(index).first,
                          .end_line = views.lines(index).last,
                          .reason = change.reason,
                          .diff = views.diff(index)};
  });
}

struct CommitRequest {
  std::optional<landing::Accepted> accepted;
  static constexpr auto kFields =
      std::to_array<FieldNote>({{"accepted", "Indexes of changes. By default, those not held back."}});
};
BOOST_DESCRIBE_STRUCT(CommitRequest, (), (accepted))

struct Committed {
  std::optional<std::string> change_id;
  std::optional<Proposal> proposal;
  std::vector<std::string> notices;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"change_id", "Null if nothing was written."},
      {"proposal", "Set if the file moved on and the changes now differ."},
  });
};
BOOST_DESCRIBE_STRUCT(Committed, (), (change_id, proposal, notices))

Outcome<Committed> commit_proposal(const CommitRequest& request, const Call& call) {
  landing::PendingProposal pending = STET_TRY(landing::pending_proposal(call.services, call.id));
  if (pending.proposal.refused()) return fail(ErrorKind::Refused, "this proposal was refused", "Ask again.");
  const landing::Accepted accepted = request.accepted.value_or(pending.proposal.allowed());
  if (const std::size_t count = pending.proposal.changes.size(); !accepted.empty() && *accepted.rbegin() >= count) {
    return call.wrong("accepted", fmt::format("an array of indexes below {}", count));
  }
  landing::Landed landed = STET_TRY(landing::commit_pending(call.services, pending, accepted));
  if (!landed.needs_approval) {
    if (!pending.plan_id.empty()) edit::record_decision(call.services, pending.plan_id, pending.proposal, accepted);
    return Committed{.change_id = unless_empty(landed.change_id), .notices = std::move(landed.proposal.notices)};
  }
  if (landed.proposal.refused()) return std::unexpected(Failure(landed.proposal.refusals));
  pending.proposal = std::move(landed.proposal);
  Proposal offered = STET_TRY(offer_proposal(call.services, std::move(pending)));
  return Committed{.proposal = std::move(offered)};
}

}  // namespace

const Operation kCommit =
    declare<commit_proposal>("commit", Effect::Writes, "Write the accepted changes, at most once");

ProposalReport report_of(const landing::Proposal& proposal, const landing::Accepted& accepted,
                         std::string_view change_id) {
  return {{.change_id = unless_empty(change_id),
           .files = list_of(landing::file_changes(proposal, accepted), changed_file_of),
           .edits = proposal.edit_count,
           .held_back = held_back_of(proposal, accepted),
           .notices = proposal.notices},
          landing::diff_of(proposal, accepted)};
}

std::vector<Change> changes_of(const landing::Proposal& proposal) {
  constexpr std::size_t kContextLines = 2;
  const std::vector<std::string> sections = landing::sections_of(proposal);
  const landing::ChangeViews views(proposal);
  return list_of(proposal.all(), [&](std::size_t index) {
    const landing::Change& change = proposal.changes[index];
    return Change{.kind = change.kind,
                  .file = proposal.bases[change.file].name,
                  .new_file = change.new_name,
                  .section = sections[index],
                  .held_back = change.held_back,
                  .reason = change.reason,
                  .hunks = list_of(views.hunks(index, kContextLines), hunk_with_words)};
  });
}

Result<Proposal> offer_proposal(const Services& services, landing::PendingProposal pending) {
  const landing::PendingProposal kept = STET_TRY(landing::keep_proposal(services, std::move(pending)));
  return Proposal{kept.id, kept.proposal.notices, changes_of(kept.proposal)};
}

}  // namespace stet::operations
