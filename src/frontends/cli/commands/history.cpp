#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/cli/diff_view.h"
#include "frontends/cli/preview.h"
#include "frontends/operations/history.h"
#include "frontends/shared/command.h"
#include "infra/system/environment.h"
#include "jobs/landing/landing.h"
#include "jobs/watch/watch.h"

namespace stet::cli {
namespace {

frontend::Exit report_reverted(const frontend::Invocation& invocation, const landing::Reverted& reverted) {
  const auto& [entry, diff, warnings] = reverted;
  if (invocation.json) {
    invocation.console.json(to_json(operations::reverted_of(reverted)));
  } else {
    print_diff(invocation.console, diff);
    invocation.console.note(fmt::format("{} {}: {}", entry.undone ? "Undid" : "Redid", entry.id, entry.summary));
  }
  for (const std::string& warning : warnings) invocation.run.warn(warning);
  return frontend::Exit::Done;
}

Result<frontend::Exit> undo_by_hunks(const frontend::Invocation& invocation) {
  if (invocation.json) return fail(ErrorKind::Usage, "--patch asks about each hunk, so it does not go with --json");
  auto [entry, proposal] = STET_TRY(landing::propose_undo(invocation.services, invocation.arguments.text("CHANGE_ID")));
  proposal.intent.check = !invocation.arguments.has("--no-check");
  const std::string summary = fmt::format("undo part of {}: {}", entry.id, entry.summary);
  return STET_TRY(settle(invocation, std::move(proposal), Approval::Ask, summary)).exit;
}

Result<frontend::Exit> run_undo(const frontend::Invocation& invocation) {
  watch::record_quiet_turns(invocation.services);
  if (invocation.arguments.has("--patch")) return undo_by_hunks(invocation);
  const landing::UndoTerms terms{.check = !invocation.arguments.has("--no-check")};
  return report_reverted(invocation,
                         STET_TRY(landing::undo(invocation.services, invocation.arguments.text("CHANGE_ID"), terms)));
}

Result<frontend::Exit> run_redo(const frontend::Invocation& invocation) {
  const landing::UndoTerms terms{.check = !invocation.arguments.has("--no-check")};
  return report_reverted(invocation,
                         STET_TRY(landing::redo(invocation.services, invocation.arguments.text("CHANGE_ID"), terms)));
}

void print_entry(frontend::Console& console, const landing::HistoryEntry& entry) {
  console.print(entry.id, frontend::Style::Yellow);
  console.print(fmt::format("  {}  ", iso_time(entry.time_ms)), frontend::Style::Dim);
  console.line(fmt::format("{}{}", entry.undone ? "(undone) " : "", entry.summary));
}

Result<frontend::Exit> run_show(const frontend::Invocation& invocation) {
  watch::record_quiet_turns(invocation.services);
  const landing::Reverted shown = STET_TRY(landing::show(invocation.services, invocation.arguments.text("CHANGE_ID")));
  if (invocation.json) {
    invocation.console.json(to_json(operations::reverted_of(shown)));
  } else {
    print_entry(invocation.console, shown.entry);
    print_diff(invocation.console, shown.diff);
  }
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_log(const frontend::Invocation& invocation) {
  constexpr std::size_t kDefaultEntries = 20;
  const std::size_t most = STET_TRY(invocation.arguments.count("--limit")).value_or(kDefaultEntries);
  watch::record_quiet_turns(invocation.services);
  const auto entries = STET_TRY(landing::history(invocation.services, most));
  frontend::Console& console = invocation.console;
  if (invocation.json) {
    console.json(to_json(operations::history_of(entries)));
    return frontend::Exit::Done;
  }
  if (entries.empty()) console.note("No changes in this workspace yet.");
  for (const landing::HistoryEntry& entry : entries) {
    print_entry(console, entry);
    console.line("  " + shortened(join(entry.files, ", "), 200), frontend::Style::Dim);
  }
  return frontend::Exit::Done;
}

}  // namespace

std::vector<frontend::Command> history_commands() {
  const frontend::Option root{"--root", "DIR", "The workspace (default: the one around the current folder)"};
  const frontend::Option change{"CHANGE_ID", "", "A change from `stet log` (default: the latest)"};
  const frontend::Option no_check{"--no-check", "",
                                  "Write it even if a file that was edited since would no longer parse"};
  return {{.name = "undo",
           .summary = "Take back a change, and keep what was typed since",
           .options = {change, {"-p,--patch", "", "Ask about each hunk"}, no_check, root},
           .run = run_undo,
           .root_argument = root.names,
           .survives_bad_config = true},
          {.name = "redo",
           .summary = "Make an undone change again",
           .options = {change, no_check, root},
           .run = run_redo,
           .root_argument = root.names,
           .survives_bad_config = true},
          {.name = "show",
           .summary = "Show a past change as a diff",
           .options = {change, root},
           .run = run_show,
           .root_argument = root.names,
           .survives_bad_config = true},
          {.name = "log",
           .summary = "List this workspace's changes",
           .options = {{"-n,--limit", "N", "How many to show (default: 20)"}, root},
           .run = run_log,
           .root_argument = root.names,
           .survives_bad_config = true}};
}

}  // namespace stet::cli
