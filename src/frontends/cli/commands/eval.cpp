#include "jobs/edit/edit.h"

#include "frontends/cli/measure_view.h"
#include "frontends/operations/status.h"
#include "frontends/shared/command.h"

namespace stet::cli {
namespace {

Result<frontend::Exit> run_eval(const frontend::Invocation& invocation) {
  const auto& arguments = invocation.arguments;
  const edit::EvalRequest request{.suite = arguments.text("--suite"),
                                  .packages = arguments.text("--packages"),
                                  .filter = arguments.text("--filter"),
                                  .arm = arguments.text("--arm"),
                                  .limit = STET_TRY(arguments.count("--limit")),
                                  .results = arguments.text("--results")};
  const auto [summary, results] = STET_TRY(edit::evaluate(invocation.services, request, invocation.run));
  if (invocation.json) {
    json::object report = operations::to_json_object(operations::stats_group_of(summary));
    report["results"] = to_json(results);
    invocation.console.json(report);
  } else {
    print_measures(invocation.console, summary);
  }
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command eval_command() {
  return {
      .name = "eval",
      .summary = "Score a model on labelled edit requests, with and without marks",
      .options = {{"--filter", "TEXT", "Only the cases with this in their id, such as strudel, code or markdown"},
                  {"--limit", "N", "Run at most this many cases"},
                  {"--arm", "ARM", "Only marks, or only plain"},
                  {"--results", "FILE", "Keep each result and raw reply here, and skip the cases that it already has"},
                  {"--suite", "DIR", "A suite of your own: cases.jsonl and its texts"},
                  {"--packages", "DIR", "Add the cases on real packages, which are unpacked here"}},
      .run = run_eval,
      .calls_models = true,
      .examples = "stet eval --limit 5\nstet eval --provider local --results local.jsonl --max-cost 1"};
}

}  // namespace stet::cli
