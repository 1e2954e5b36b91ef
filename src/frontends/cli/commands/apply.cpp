#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "frontends/cli/diff_view.h"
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
  for (const std::string_view flag : {"--repair", "--reading"}) {
    if (!arguments.has(flag)) continue;
    return fail(ErrorKind::Usage, fmt::format("{} goes with a reply", flag), "The last preview is placed already.");
  }
  auto [proposal, summary] = STET_TRY(landing::kept_proposal(invocation.services));
  proposal.intent.check &= !arguments.has("--no-check");
  const Approval approval = arguments.has("--dry-run")     ? Approval::DryRun
                            : arguments.has("--held-back") ? Approval::Everything
                                                           : Approval::Allowed;
  return settle(invocation, std::move(proposal), approval, summary);
}

Result<std::vector<std::size_t>> chosen_readings(const frontend::Arguments& arguments) {
  if (arguments.has("--reading") && arguments.has("--repair")) {
    return fail(ErrorKind::Usage, "--reading and --repair do not go together", "Either you choose, or the model does.");
  }
  std::vector<std::size_t> numbers;
  for (const std::string& typed : arguments.all("--reading")) {
    const auto number = parse_count(typed);
    if (!number) {
      return fail(ErrorKind::Usage, fmt::format("--reading takes a number, not `{}`", typed),
                  "Apply the reply without it, to see the readings.");
    }
    numbers.push_back(*number);
  }
  return numbers;
}

bool has_readings(const patch::Refusal& refusal) { return !refusal.readings.empty(); }

/// The number of the one that the person picks.
std::optional<std::size_t> ask_for_reading(frontend::Console& console, const patch::Refusal& refusal) {
  console.line(fmt::format("Edit {} to {}: {}", refusal.index, refusal.file, refusal.message), frontend::Style::Yellow);
  std::string keys;
  std::string choices;
  for (const patch::Reading& reading : refusal.readings) {
    keys += static_cast<char>('1' + keys.size());
    choices += fmt::format("[{}] ", keys.back());
    console.line(fmt::format("\nReading {}:{}", keys.back(), reading.diff.empty() ? " no change" : ""),
                 frontend::Style::Bold);
    print_diff(console, reading.diff);
  }
  const auto key = console.ask_key(fmt::format("Which is meant? {}[n]one", choices), keys + "n");
  if (!key || key == 'n') return std::nullopt;
  return refusal.readings[keys.find(*key)].number;
}

/// On a terminal, asks about each block that can be read in several ways, if nothing else is wrong with the reply.
Result<landing::Proposal> propose_asking(const frontend::Invocation& invocation, landing::Intent intent,
                                         const patch::Reader& read) {
  if (!invocation.console.interactive() || invocation.json)
    return landing::propose(invocation.services, std::move(intent), read);
  // The answer is about the text that was shown, so no file is read twice.
  std::map<std::string, Result<Snapshot>, std::less<>> seen;
  const patch::Reader read_once = [&](std::string_view name) {
    const auto known = seen.find(name);
    return (known != seen.end() ? known : seen.emplace(name, read(name)).first)->second;
  };
  while (true) {
    landing::Proposal proposal = STET_TRY(landing::propose(invocation.services, intent, read_once));
    if (!proposal.refused() || !std::ranges::all_of(proposal.refusals, has_readings)) return proposal;
    const auto number = ask_for_reading(invocation.console, proposal.refusals.front());
    STET_TRY(invocation.run.check());
    if (!number) {
      for (patch::Refusal& refusal : proposal.refusals) refusal.readings.clear();
      return proposal;
    }
    intent.readings.push_back(*number);
  }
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
                         .check = !arguments.has("--no-check"),
                         .readings = STET_TRY(chosen_readings(arguments))};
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
                                                : propose_asking(invocation, std::move(intent), read));
  const bool offers_readings = !invocation.json && std::ranges::any_of(proposal.refusals, has_readings);
  const bool offers_repair = !repairs && !invocation.json && edit::is_repairable(proposal);
  const std::string summary =
      proposal.explanation.empty() ? "apply " + (source == "-" ? "a reply" : source) : proposal.explanation;
  const Approval approval = arguments.has("--dry-run") ? Approval::DryRun : Approval::AllOrNone;
  // A script that asks for JSON passes a refusal on to its model.
  auto settled = settle(invocation, std::move(proposal), approval, summary,
                        {.audience = invocation.json ? patch::Audience::Author : patch::Audience::Carrier});
  if (offers_readings) invocation.console.note("With --reading N, that reading is written.");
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
                  {"--reading", "N", "Write this one of the readings that a refusal offered", true},
                  {"--repair", "", "Let the model place the edits that are refused, using only the reply's own lines"},
                  {"--last", "", "Write what was last only previewed, with no new model call"},
                  {"--held-back", "", "With --last: write the held-back changes too"}},
      .run = run_apply,
      .root_argument = "--root",
      .examples =
          "pbpaste | stet apply -\nstet apply reply.md --only parse_args --dry-run\nstet apply --last --held-back"};
}

}  // namespace stet::cli
