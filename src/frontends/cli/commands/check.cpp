#include <fmt/format.h>

#include "core/base/codec.h"
#include "frontends/shared/command.h"
#include "frontends/shared/diagnostics.h"
#include "jobs/watch/watch.h"

namespace stet::cli {
namespace {

frontend::DiagnosticReport check_diagnostics(const watch::CheckReport& report, bool is_strict) {
  using Level = frontend::Diagnostic::Level;
  frontend::DiagnosticReport all{.tool = "stet check"};
  const auto add = [&](const std::vector<watch::Finding>& findings, Level level, const char* rule, const char* help) {
    for (const auto& [file, line, message] : findings)
      all.diagnostics.push_back({file, {line}, {line}, level, rule, help, message});
  };
  add(report.breaches, Level::Error, "lock-broken", "The change alters text that a lock closes.");
  add(report.removed_locks, is_strict ? Level::Error : Level::Warning, "lock-removed", "The change removes a lock.");
  return all;
}

void print_check_report(frontend::Console& console, const watch::CheckReport& report, bool is_strict) {
  for (const frontend::Diagnostic& each : check_diagnostics(report, is_strict).diagnostics) {
    console.print(fmt::format("{}:{}: ", each.file, each.start.line), frontend::Style::Bold);
    console.line(each.message,
                 each.level == frontend::Diagnostic::Level::Error ? frontend::Style::Red : frontend::Style::Yellow);
  }
  if (report.ok) return console.note("No lock is broken.");
  console.note(
      is_strict
          ? "With --strict, no lock may be broken or removed."
          : "Take that back. If you mean it, lift the lock in the same change: `stet unlock`, or delete the comment.");
}

Result<frontend::Exit> run_check(const frontend::Invocation& invocation) {
  const frontend::Arguments& arguments = invocation.arguments;
  const std::string format = arguments.has("--format") ? arguments.text("--format") : invocation.json ? "json" : "text";
  if (format != "json" && format != "sarif" && (format != "text" || invocation.json)) {
    return fail(ErrorKind::Usage,
                format == "text" ? "--json and --format text disagree" : "there is no format '" + format + "'",
                "Use text, json or sarif.");
  }
  const watch::CheckRequest request{arguments.has("--staged"), arguments.text("--base"), arguments.has("--strict")};
  if (arguments.has("--base") && (request.is_staged || request.base.empty())) {
    return fail(ErrorKind::Usage, request.is_staged ? "--staged and --base do not go together" : "--base is empty",
                "Give --staged, or --base with a branch or a commit.");
  }
  const watch::CheckReport report = STET_TRY(watch::check(invocation.services, request));
  if (format == "json") {
    invocation.console.json(to_json(report));
  } else {
    for (const std::string& notice : report.notices) invocation.run.warn(notice);
  }
  if (format == "text") print_check_report(invocation.console, report, request.is_strict);
  if (format == "sarif")
    invocation.console.json(
        frontend::sarif_of(check_diagnostics(report, request.is_strict), invocation.services.workspace));
  return report.ok ? frontend::Exit::Done : frontend::Exit::Refused;
}

}  // namespace

frontend::Command check_command() {
  return {.name = "check",
          .summary = "Fail if the work tree, the index or a branch breaks a lock",
          .options = {{"--staged", "", "Check the index, as before a commit"},
                      {"--base", "REF", "Check the commits since this branch or commit"},
                      {"--strict", "", "Fail if a lock is removed, too"},
                      {"--format", "FORMAT", "text, json or sarif"}},
          .run = run_check,
          .survives_bad_config = true,
          .examples = "stet check --staged\nstet check --base origin/main --strict --format sarif"};
}

}  // namespace stet::cli
