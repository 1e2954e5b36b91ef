#include "frontends/cli/preview.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "frontends/cli/diff_view.h"
#include "frontends/cli/hand_editing.h"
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

/// Shows one change until it is accepted or declined. Nothing at the end of input.
std::optional<char> ask_about(const frontend::Invocation& invocation, Proposal& proposal,
                              const landing::ChangeViews& views, std::size_t index, const std::string& count) {
  frontend::Console& console = invocation.console;
  for (;;) {
    print_change(console, proposal, views, index);
    const landing::Change& change = proposal.changes[index];
    const bool editable = can_edit_by_hand(change);
    const auto key = console.ask_key(
        fmt::format("{} {} [y]es [n]o {}{}[q]uit", count, change.held_back ? "Write it anyway?" : "Write this change?",
                    editable ? "[e]dit " : "", change.held_back ? "" : "[a]ll "),
        fmt::format("ynq{}{}", editable ? "e" : "", change.held_back ? "" : "a"));
    if (key != 'e') return key;
    if (const auto edited = edit_by_hand(invocation.services, proposal, index); !edited) console.error(edited.error());
    Accepted with_it = proposal.allowed();
    with_it.insert(index);
    for (const auto& refusal : landing::check_accepted(invocation.services, proposal, with_it)) {
      invocation.run.warn(refusal.message);
    }
  }
}

/// The allowed changes first, then those held back. "All" never reaches past the fence.
Result<Accepted> ask_about_each(const frontend::Invocation& invocation, Proposal& proposal) {
  const landing::ChangeViews views(proposal);
  Accepted accepted;
  std::size_t asked = 0;
  for (const Accepted& group : {proposal.allowed(), proposal.held_back()}) {
    std::optional<char> key;
    for (const std::size_t index : group) {
      const std::string count = fmt::format("({}/{})", ++asked, proposal.changes.size());
      if (key == 'a') {
        print_change(invocation.console, proposal, views, index);
      } else {
        key = ask_about(invocation, proposal, views, index, count);
      }
      STET_TRY(invocation.run.check());
      if (!key || key == 'q') return accepted;
      if (key != 'n') accepted.insert(index);
    }
  }
  return accepted;
}

void print_report(frontend::Console& console, const landing::Landed& landed, Approval approval) {
  const Proposal& proposal = landed.proposal;
  const Accepted waiting = proposal.held_back(landed.accepted);
  if (approval != Approval::Ask && approval != Approval::Shown) print_proposal(console, proposal, landed.accepted);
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
Result<std::optional<Accepted>> choose(const frontend::Invocation& invocation, Proposal& proposal, Approval approval) {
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
  return landing::commit(invocation.services, std::move(proposal), std::move(*chosen), summary, [&](Proposal& now) {
    if (approval == Approval::Ask)
      invocation.run.warn("the file or its locks changed meanwhile; here is the change as it would be now");
    return choose(invocation, now, approval);
  });
}

}  // namespace

void print_proposal(frontend::Console& console, const Proposal& proposal, const Accepted& accepted) {
  print_diff(console, landing::diff_of(proposal, accepted));
  const Accepted waiting = proposal.held_back(accepted);
  if (waiting.empty()) return;
  const landing::ChangeViews views(proposal);
  for (const std::size_t index : waiting) print_change(console, proposal, views, index);
}

Approval approval_for(const frontend::Invocation& invocation) {
  if (invocation.arguments.has("--dry-run")) return Approval::DryRun;
  if (invocation.arguments.has("--yes")) return Approval::Allowed;
  return invocation.console.interactive() && !invocation.json ? Approval::Ask : Approval::DryRun;
}

Result<Settled> settle(const frontend::Invocation& invocation, Proposal proposal, Approval approval,
                       const std::string& summary, const Settling& settling) {
  const patch::Audience audience = settling.audience;
  const std::vector<std::string> told = proposal.notices;
  if (!invocation.json) {
    for (const std::string& notice : told) invocation.run.notice(notice);
  }
  Settled settled{.landed = STET_TRY(commit_chosen(invocation, std::move(proposal), approval, summary))};
  landing::Landed& landed = settled.landed;
  if (!settling.part_of.empty() && !landed.change_id.empty()) {
    if (const auto joined = landing::join_changes(invocation.services, settling.part_of, landed.change_id)) {
      landed.change_id = settling.part_of;
    } else {
      invocation.run.warn(fmt::format("this is not part of {}, since {}", settling.part_of, joined.error().message));
    }
  }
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
