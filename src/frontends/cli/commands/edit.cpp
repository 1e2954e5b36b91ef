#include <algorithm>

#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "frontends/cli/conversation.h"
#include "frontends/cli/edit_steps.h"
#include "frontends/operations/edits.h"
#include "frontends/operations/usage.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
#include "jobs/edit/edit.h"

namespace stet::cli {
namespace {

Result<edit::Request> edit_request(const frontend::Invocation& invocation) {
  const auto& arguments = invocation.arguments;
  const auto& workspace = invocation.services.workspace;
  edit::Request request{.message = arguments.text("--message"),
                        .only = arguments.all("--only"),
                        .keep = arguments.all("--keep"),
                        .on_disk = true,
                        .require_fence = arguments.has("--require-fence")};
  if (request.message == "-") request.message = trim(STET_TRY(read_text("-", limits::kMessageBytes)));
  if (arguments.has("--no-marks")) request.annotate = false;
  request.is_tested = !is_blank(arguments.text("--test"));
  std::vector<std::string> names;
  for (const auto& path : arguments.all("FILE")) names.push_back(workspace.name_of_typed(path));
  if (arguments.has("--continue")) {
    auto earlier = STET_TRY(edit::last_conversation(invocation.services));
    request.history = std::move(earlier.turns);
    if (names.empty()) names = std::move(earlier.files);
    if (const auto& failed = earlier.unfinished) {
      if (failed->was_tested && !arguments.has("--test")) {
        return fail(ErrorKind::Usage, "the edit to continue was run with --test",
                    "Give that command again, or go on without it: --test \"\".");
      }
      if (!arguments.has("--message")) request.message = failed->message;
      if (request.only.empty() && request.keep.empty() && !arguments.has("FILE")) {
        std::tie(request.only, request.keep) = std::pair(failed->only, failed->keep);
      }
    }
  }
  for (const auto& name : names) STET_TRY(edit::add_argument(invocation.services, name, request));
  for (const auto& path : arguments.all("--context")) request.context.push_back(STET_TRY(workspace.read_typed(path)));
  return request;
}

/// The plan, with what became of its proposal laid over it. `files` are those that change.
json::object edit_result_json(const edit::Outcome& outcome, const json::object& settled, const Spend& spend) {
  json::object result = operations::to_json_object(operations::report_of(outcome.plan));
  result["changeId"] = nullptr;
  result["files"] = json::array();
  result["heldBack"] = json::array();
  result["diff"] = "";
  result["answer"] = to_json(operations::unless_empty(outcome.answer));
  result["unfinished"] = to_json(outcome.unfinished);
  result["lookedAt"] = to_json(outcome.looked_at);
  result["usage"] = to_json(operations::usage_of(spend));
  for (const auto& member : settled) result[member.key()] = member.value();
  return result;
}

bool has_directives(const Snapshot& file) {
  return std::ranges::any_of(fence::typed_marks(file),
                             [](const fence::Mark& mark) { return mark.directive != fence::Directive::Keep; });
}

Result<frontend::Exit> run_edit(const frontend::Invocation& invocation) {
  edit::Request request = STET_TRY(edit_request(invocation));
  const bool has_work = invocation.arguments.has("--message") || !request.message.empty() ||
                        std::ranges::any_of(request.files, has_directives);
  if (!has_work && invocation.console.interactive() && !invocation.json)
    return converse(invocation, std::move(request));

  const auto outcome = outcome_of(invocation, request);
  if (!outcome) {
    // A mistake in the command is corrected by typing it again, and leaves the last conversation as it was.
    const bool is_mistyped = outcome.error().kind == ErrorKind::Usage || outcome.error().kind == ErrorKind::NotFound;
    if (!is_mistyped) edit::remember_failure(invocation.services, request, outcome.error());
    return std::unexpected(outcome.error());
  }
  if (!*outcome) return frontend::Exit::Done;
  const auto settled = settle_outcome(invocation, **outcome, approval_for(invocation));
  const bool is_written = settled && !settled->landed.change_id.empty();
  edit::remember_exchange(invocation.services, **outcome, is_written ? edit::Fate::Written : edit::Fate::Unwritten,
                          settled ? settled->left_undone : std::vector{settled.error().message});
  if (!settled) return std::unexpected(settled.error());
  if (invocation.json) {
    invocation.console.json(edit_result_json(**outcome, settled->json, invocation.run.budget->spent()));
  }
  return settled->exit;
}

}  // namespace

frontend::Command edit_command() {
  return {
      .name = "edit",
      .summary = "Change files as a request or their directive comments ask, inside a fence",
      .options = {{"FILE", "", "Files, folders or globs; a missing file is created. With none, Stet finds them", true},
                  {"-m,--message", "REQUEST", "What to change, or a question; - reads standard input"},
                  {"--only", "BLOCK", "Allow changes only here: a heading, a symbol, a block id or lines such as 10-24",
                   true},
                  {"--keep", "BLOCK", "Allow no change here", true},
                  {"-y,--yes", "", "Write what is inside the fence without asking"},
                  {"--dry-run", "", "Show the diff, and write nothing"},
                  {"--context", "FILE", "A file that the model may read but not change", true},
                  {"-c,--continue", "",
                   "Go on from the last edit, with its conversation and files; try a failed one again"},
                  {"--test", "COMMAND", "Run it after the write, and send a failure back to the model"},
                  {"--require-fence", "", "Stop, rather than edit with the whole file open"},
                  {"--no-marks", "", "Skip triage and the model's marks"}},
      .run = run_edit,
      .calls_models = true,
      .examples =
          "stet edit design.md -m \"Change Redis to Memcached in the Redis Cache section\"\n"
          "stet edit cache.py -m \"evict the oldest entry when full\" --only Cache.put\n"
          "stet edit --continue -m \"now log each eviction\"\n"
          "stet edit -y -m \"rename put to store\" --test pytest\n"
          "stet edit cache.py    # carries out its `# MODIFY THIS: ...` comments, or else opens a prompt"};
}

}  // namespace stet::cli
