// The last step of every command that changes files: show, ask, commit, report.
#pragma once
#include <string>

#include "core/base/json.h"
#include "frontends/shared/command.h"
#include "jobs/landing/landing.h"

namespace stet::cli {

enum class Approval {
  DryRun,      ///< Show, and write nothing.
  Ask,         ///< Ask about each change.
  Allowed,     ///< Write what is inside the fence.
  Shown,       ///< The same, for a Proposal that the user has seen already.
  AllOrNone,   ///< Write only if nothing is held back.
  Everything,  ///< Write what was held back too.
};
/// From `--dry-run`, `--yes` and whether there is someone to ask.
[[nodiscard]] Approval approval_for(const frontend::Invocation& invocation);

struct Settled {
  frontend::Exit exit = frontend::Exit::Done;
  landing::Landed landed;
  std::vector<std::string> left_undone;  ///< Of a request to `stet edit`.
  json::object json;  ///< A ProposalReport or an ErrorBody, for the caller to extend and print under `--json`.
};

struct Settling {
  patch::Audience audience = patch::Audience::Requester;  ///< Of a refusal.
  std::string part_of;                                    ///< The id of an earlier change that this one joins.
};

/// Prints the diff, the held-back changes or the refusals, unless under `--json`. Keeps what was not written for
/// `stet apply --last`.
[[nodiscard]] Result<Settled> settle(const frontend::Invocation& invocation, landing::Proposal proposal,
                                     Approval approval, const std::string& summary, const Settling& settling = {});

/// The diff of the accepted changes, and then each that is held back.
void print_proposal(frontend::Console& console, const landing::Proposal& proposal, const landing::Accepted& accepted);

}  // namespace stet::cli
