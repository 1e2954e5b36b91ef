#include "frontends/cli/measure_view.h"
#include "frontends/operations/status.h"
#include "frontends/shared/command.h"
#include "frontends/shared/job_parts.h"

namespace stet::cli {
namespace {

Result<frontend::Exit> run_stats(const frontend::Invocation& invocation) {
  const auto groups = STET_TRY(admin::gather_stats(invocation.services, frontend::job_measures()));
  if (invocation.json) {
    invocation.console.json(to_json(operations::stats_of(groups)));
    return frontend::Exit::Done;
  }
  for (const auto& group : groups) {
    if (&group != &groups.front()) invocation.console.line();
    print_measures(invocation.console, group);
  }
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command stats_command() {
  return {.name = "stats",
          .summary = "Show how edits, reviews and comments were received, and what they cost",
          .run = run_stats};
}

}  // namespace stet::cli
