#include "frontends/cli/preview.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "frontends/cli/diff_view.h"
#include "frontends/operations/failure.h"
#include "frontends/operations/proposals.h"
#include "jobs/landing/landing.h"

namespace stet::cli {
namespace {

using frontend::Exit;
using frontend::Style;
using landing::Accepted;
using landing::Proposal;

void print_change(frontend::Console& console, const Proposal& proposal, const landing::ChangeViews& views,
                  std::size_t index) {
  const landing::Change& change = proposal.changes[index];
  if (change.held_back) console.line(fmt::format("\nHeld back: {}", change.reason), Style::Yellow);
  print_diff(console, views.diff(index));
}

/// The allowed changes first, then those held back. "All" never reaches past the fence.
Result<Accepted> ask_about_each(const frontend::Invocation& invocation, const Proposal& proposal) {
  const landing::ChangeViews views(proposal);
  Accepted accepted;
  std::size_t asked = 0;
  for (const bool held_back : {false, true}) {
    bool take_rest = false;
    for (const std::size_t index : held_back ? proposal.held_back() : proposal.allowed()) {
      print_change(invocation.console, proposal, views, index);
      const std::string count = fmt::format("({}/{})", ++asked, proposal.changes.size());
      const auto key = take_rest ? std::optional('y')
                       : held_back
                           ? invocation.console.ask_key(count + " Write it anyway? [y]es [n]o [q]uit", "ynq")
                           : invocation.console.ask_key(count + " Write this change? [y]es [n]o [a]ll [q]uit", "ynaq");
      STET_TRY(invocation.run.check());
      if (!key || key == 'q') return accepted;
      if (key != 'n') accepted.insert(index);
      take_rest |= key == 'a';
    }
  }
  return accepted;
}

void print_report(frontend::Console& console, const landing::Landed& landed, Approval approval) {
  const Proposal& proposal = landed.proposal;
  const Accepted waiting = proposal.held_back(landed.accepted);
  if (approval != Approval::Ask) {
    print_diff(console, landing::diff_of(proposal, landed.accepted));
    if (!waiting.empty()) {
      const landing::ChangeViews views(proposal);
      for (const std::size_t index : waiting) print_change(console, proposal, views, index);
    }
  }
  if (proposal.changes.empty()) return console.note("Nothing to change.");
  if (!landed.change_id.empty()) {
    console.note(
        fmt::format("Wrote {} to {} as {}. `stet undo` takes it back.", counted(landed.accepted.size(), "change"),
                    counted(landing::file_changes(proposal, landed.accepted).size(), "file"), landed.change_id));
  } else if (proposal.allowed().empty()) {
    console.note("Nothing was written.");
  } else {
    console.note(fmt::format("Nothing was written. `stet apply --last` writes {}.",
                             proposal.held_back().empty() ? "this" : "what is inside the fence"));
  }
  if (const std::size_t held = waiting.size(); held > 0) {
    console.note(fmt::format("{} held back. `stet apply --last --held-back` writes {} too.", counted(held, "change"),
                             held == 1 ? "it" : "them"),
                 Style::Yellow);
  }
}

/// Nothing if nothing is to be written.
Result<std::optional<Accepted>> choose(const frontend::Invocation& invocation, const Proposal& proposal,
                                       Approval approval) {
  const bool blocked = approval == Approval::AllOrNone && !proposal.held_back().empty();
  if (proposal.refused() || blocked || approval == Approval::DryRun) return std::nullopt;
  Accepted accepted = approval == Approval::Everything ? proposal.all() : proposal.allowed();
  if (approval == Approval::Ask) accepted = STET_TRY(ask_about_each(invocation, proposal));
  STET_TRY(invocation.run.check());
  return accepted;
}

Result<landing::Landed> commit_chosen(const frontend::Invocation& invocation, Proposal proposal, Approval approval,
                                      const std::string& summary) {
  auto chosen = STET_TRY(choose(invocation, proposal, approval));
  if (!chosen) {
    Accepted shown = proposal.allowed();
    return landing::Landed{{}, std::move(proposal), std::move(shown)};
  }
  return landing::commit(
      invocation.services, std::move(proposal), std::move(*chosen), summary, [&](const Proposal& now) {
        if (approval == Approval::Ask)
          invocation.run.warn("the file or its locks changed meanwhile; here is the change as it would be now");
        return choose(invocation, now, approval);
      });
}

}  // namespace

Approval approval_for(const frontend::Invocation& invocation) {
  if (invocation.arguments.has("--dry-run")) return Approval::DryRun;
  if (invocation.arguments.has("--yes")) return Approval::Allowed;
  return invocation.console.interactive() && !invocation.json ? Approval::Ask : Approval::DryRun;
}

Result<Settled> settle(const frontend::Invocation& invocation, Proposal proposal, Approval approval,
                       const std::string& summary, patch::Audience audience) {
  const std::vector<std::string> told = proposal.notices;
  if (!invocation.json) {
    for (const std::string& notice : told) invocation.run.notice(notice);
  }
  Settled settled{.landed = STET_TRY(commit_chosen(invocation, std::move(proposal), approval, summary))};
  const landing::Landed& landed = settled.landed;
  for (const std::string& notice : landed.proposal.notices) {
    if (!invocation.json && std::ranges::find(told, notice) == told.end()) invocation.run.notice(notice);
  }
  if (landed.proposal.refused()) {
    settled.exit = Exit::Refused;
    settled.json =
        operations::to_json_object(operations::error_body_of(operations::Failure(landed.proposal.refusals, audience)));
    if (!invocation.json) invocation.console.note(trim_end(patch::explain(landed.proposal.refusals, audience)));
    return settled;
  }
  const auto kept = landing::keep_for_later(invocation.services, landed.proposal,
                                            landed.change_id.empty() ? Accepted() : landed.accepted, summary);
  if (!kept) invocation.run.warn(kept.error().message);
  if (approval != Approval::Ask && !landed.proposal.held_back(landed.accepted).empty()) settled.exit = Exit::NeedsUser;
  if (invocation.json) {
    settled.json =
        operations::to_json_object(operations::report_of(landed.proposal, landed.accepted, landed.change_id));
  } else {
    print_report(invocation.console, landed, approval);
  }
  return settled;
}

}  // namespace stet::cli
