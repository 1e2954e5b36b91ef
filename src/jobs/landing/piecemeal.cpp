#include "jobs/landing/piecemeal.h"

#include <optional>
#include <vector>

#include "infra/workspace/workspace.h"
#include "jobs/landing/gating.h"
#include "jobs/landing/refresh.h"

namespace stet::landing {

Result<> bring_up_to_date(const Services& services, Proposal& proposal, Accepted open) {
  std::vector<Snapshot> current;
  current.reserve(proposal.bases.size());
  for (const Snapshot& base : proposal.bases) current.push_back(STET_TRY(services.workspace.read_again(base)));
  (void)refresh(proposal, {}, current);
  LockBook book(services.workspace);
  const std::vector<FencedFile> files = STET_TRY(fenced_files(proposal, book));
  std::erase_if(open, [&](std::size_t index) { return is_spent(proposal.changes.at(index)); });
  STET_TRY(hold_locked(proposal, open, files, book));
  hold_breaches(proposal, open, files);
  return {};
}

Proposal remainder_of(const Proposal& proposal, const Accepted& written) {
  Proposal rest = proposal;
  for (const auto& [before, after, changes] : outcomes_of(proposal, written)) {
    const auto file = static_cast<std::size_t>(before - proposal.bases.data());
    rest.bases[file] = after;
    for (std::size_t index = 0; index < rest.changes.size(); ++index) {
      Change& change = rest.changes[index];
      if (change.file != file) continue;
      const auto moved = written.contains(index) ? std::nullopt : change.splices.rebase(changes);
      if (!moved) change.kind = Change::Kind::Text;
      change.splices = moved.value_or(ChangeSet());
    }
    for (fence::Mark& mark : rest.intent.marks) {
      if (mark.file != before->name) continue;
      // What an open mark has let in at its edges belongs to it.
      const Span widened{changes.map(mark.span.begin, Side::Before), changes.map(mark.span.end, Side::After)};
      mark.span = mark.directive == fence::Directive::Keep ? changes.map(mark.span) : widened;
      mark.comment = changes.map(mark.comment);
    }
  }
  return rest;
}

}  // namespace stet::landing
