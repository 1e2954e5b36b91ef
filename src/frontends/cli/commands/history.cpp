#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/cli/diff_view.h"
#include "frontends/operations/history.h"
#include "frontends/shared/command.h"
#include "infra/system/environment.h"
#include "jobs/landing/landing.h"

namespace stet::cli {
namespace {

Result<frontend::Exit> report_reverted(const frontend::Invocation& invocation,
                                       const Result<landing::Reverted>& result) {
  const auto [entry, diff] = STET_TRY(result);
  if (invocation.json) {
    invocation.console.json(to_json(operations::reverted_of({entry, diff})));
  } else {
    print_diff(invocation.console, diff);
    invocation.console.note(fmt::format("{} {}: {}", entry.undone ? "Undid" : "Redid", entry.id, entry.summary));
  }
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_log(const frontend::Invocation& invocation) {
  constexpr std::size_t kDefaultEntries = 20;
  const std::size_t most = STET_TRY(invocation.arguments.count("--limit")).value_or(kDefaultEntries);
  const auto entries = STET_TRY(landing::history(invocation.services, most));
  frontend::Console& console = invocation.console;
  if (invocation.json) {
    console.json(to_json(operations::history_of(entries)));
    return frontend::Exit::Done;
  }
  if (entries.empty()) console.note("No changes in this workspace yet.");
  for (const landing::HistoryEntry& entry : entries) {
    console.print(entry.id, frontend::Style::Yellow);
    console.print(fmt::format("  {}  ", iso_time(entry.time_ms)), frontend::Style::Dim);
    console.line(fmt::format("{}{}", entry.undone ? "(undone) " : "", entry.summary));
    console.line("  " + shortened(join(entry.files, ", "), 200), frontend::Style::Dim);
  }
  return frontend::Exit::Done;
}

}  // namespace

std::vector<frontend::Command> history_commands() {
  const frontend::Option root{"--root", "DIR", "The workspace (default: the one around the current folder)"};
  const auto reversal = [&](const char* name, const char* summary, auto reverse) {
    return frontend::Command{
        .name = name,
        .summary = summary,
        .options = {{"CHANGE_ID", "", "A change from `stet log` (default: the latest)"}, root},
        .run =
            [reverse](const frontend::Invocation& invocation) {
              return report_reverted(invocation, reverse(invocation.services, invocation.arguments.text("CHANGE_ID")));
            },
        .root_argument = root.names,
        .survives_bad_config = true};
  };
  return {reversal("undo", "Take back a change, and keep what was typed since", landing::undo),
          reversal("redo", "Make an undone change again", landing::redo),
          {.name = "log",
           .summary = "List this workspace's changes",
           .options = {{"-n,--limit", "N", "How many to show (default: 20)"}, root},
           .run = run_log,
           .root_argument = root.names,
           .survives_bad_config = true}};
}

}  // namespace stet::cli
