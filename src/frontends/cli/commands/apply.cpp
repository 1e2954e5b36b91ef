#include "core/base/limits.h"
#include "frontends/cli/preview.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
#include "jobs/edit/edit.h"
#include "jobs/landing/landing.h"

namespace stet::cli {
namespace {

Result<Settled> apply_last(const frontend::Invocation& invocation) {
  const frontend::Arguments& arguments = invocation.arguments;
  if (arguments.has("REPLY") || arguments.has("--only") || arguments.has("--keep") || arguments.has("--file")) {
    return fail(ErrorKind::Usage, "--last takes no reply, file or blocks",
                "It writes the last preview as it was shown.");
  }
  if (arguments.has("--repair")) {
    return fail(ErrorKind::Usage, "--repair goes with a reply", "The last preview is placed already.");
  }
  auto [proposal, summary] = STET_TRY(landing::kept_proposal(invocation.services));
  proposal.intent.check &= !arguments.has("--no-check");
  const Approval approval = arguments.has("--dry-run")     ? Approval::DryRun
                            : arguments.has("--held-back") ? Approval::Everything
                                                           : Approval::Allowed;
  return settle(invocation, std::move(proposal), approval, summary);
}

Result<Settled> apply_reply(const frontend::Invocation& invocation) {
  const frontend::Arguments& arguments = invocation.arguments;
  const Services& services = invocation.services;
  if (!arguments.has("REPLY")) {
    return fail(ErrorKind::Usage, "REPLY is missing",
                "Name the file that holds the reply, or `-` for standard input, or use --last.");
  }
  if (arguments.has("--held-back")) {
    return fail(ErrorKind::Usage, "--held-back goes with --last", "Apply the reply first, to see what is held back.");
  }
  const std::string source = arguments.text("REPLY");
  landing::Intent intent{.reply = STET_TRY(read_text(source, limits::kMessageBytes)),
                         .only = arguments.all("--only"),
                         .keep = arguments.all("--keep"),
                         .check = !arguments.has("--no-check")};
  if (arguments.has("--file")) {
    // Without --root, a path is first tried from the current folder, as the shell completes it.
    const fs::path path = arguments.text("--file");
    std::error_code ignored;
    const bool from_here = !arguments.has("--root") &&
                           !fs::exists(services.workspace.path_of(path.native()), ignored) && fs::exists(path, ignored);
    intent.default_file =
        services.workspace.name_of_typed((from_here ? path : services.workspace.path_of(path.native())).native());
  }
  const patch::Reader confined = landing::workspace_reader(services);
  const patch::Reader read = [&, typed = intent.default_file](std::string_view name) {
    return !typed.empty() && name == typed ? services.workspace.snapshot(typed) : confined(name);
  };
  const bool repairs = arguments.has("--repair");
  landing::Proposal proposal = STET_TRY(repairs ? edit::propose_with_repair(services, intent, read, invocation.run)
                                                : landing::propose(services, std::move(intent), read));
  const bool offers_repair = !repairs && !invocation.json && edit::is_repairable(proposal);
  const std::string summary =
      proposal.explanation.empty() ? "apply " + (source == "-" ? "a reply" : source) : proposal.explanation;
  const Approval approval = arguments.has("--dry-run") ? Approval::DryRun : Approval::AllOrNone;
  // A script that asks for JSON passes a refusal on to its model.
  auto settled = settle(invocation, std::move(proposal), approval, summary,
                        invocation.json ? patch::Audience::Author : patch::Audience::Carrier);
  if (offers_repair) invocation.console.note("With --repair, your own model looks for the place.");
  return settled;
}

Result<frontend::Exit> run_apply(const frontend::Invocation& invocation) {
  const Settled settled =
      STET_TRY(invocation.arguments.has("--last") ? apply_last(invocation) : apply_reply(invocation));
  if (invocation.json) invocation.console.json(settled.json);
  return settled.exit;
}

}  // namespace

frontend::Command apply_command() {
  return {
      .name = "apply",
      .summary = "Apply a model's reply, in any edit format, to all its files or none",
      .options = {{"REPLY", "", "The file that holds the reply, or - for standard input"},
                  {"--root", "DIR", "The folder that the reply's paths start from (default: the workspace)"},
                  {"--file", "PATH", "The target of edits that name no file"},
                  {"--dry-run", "", "Show the diff, and write nothing"},
                  {"--only", "BLOCK", "Allow changes only here: a heading, a symbol, a block id or lines such as 10-24",
                   true},
                  {"--keep", "BLOCK", "Allow no change here", true},
                  {"--no-check", "", "Skip the syntax check and the document rules"},
                  {"--repair", "", "Let the model place the edits that are refused, using only the reply's own lines"},
                  {"--last", "", "Write what was last only previewed, with no new model call"},
                  {"--held-back", "", "With --last: write the held-back changes too"}},
      .run = run_apply,
      .root_argument = "--root",
      .examples =
          "pbpaste | stet apply -\nstet apply reply.md --only parse_args --dry-run\nstet apply --last --held-back"};
}

}  // namespace stet::cli
