#include "jobs/edit/edit.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "core/text/offsets.h"
#include "frontends/cli/preview.h"
#include "frontends/operations/usage.h"
#include "infra/workspace/workspace.h"

namespace stet::cli {
namespace {

Result<anchor::Anchor> highlight_argument(const frontend::Arguments& arguments, const Snapshot& file) {
  anchor::Anchor highlight{arguments.text("--quote"), arguments.text("--prefix"), arguments.text("--suffix")};
  if (const auto near = STET_TRY(arguments.count("--near"))) {
    highlight.near = StoredMap(file).from_stored({*near});
  }
  return highlight;
}

/// Prints the list and, if there is someone to ask, gives the number chosen.
std::optional<std::size_t> offer_suggestions(const frontend::Invocation& invocation, const edit::Suggestions& found) {
  auto& console = invocation.console;
  std::string keys;
  for (const auto& item : found.items) {
    keys += static_cast<char>('1' + keys.size());
    console.line(fmt::format("{}. {}", keys.back(), replace_all(item.text, "\n", "\n   ")), frontend::Style::Bold);
    console.line(fmt::format("   {}{}{}", item.category, item.explanation.empty() ? "" : ": ", item.explanation),
                 frontend::Style::Dim);
  }
  if (!console.interactive()) {
    console.note("Nothing was written. Run this again with --pick N to use one.");
    return std::nullopt;
  }
  const auto key = console.ask_key(fmt::format("Use which? [1-{}] [q]uit", keys.back()), keys + "q");
  return key && key != 'q' ? std::optional(keys.find(*key) + 1) : std::nullopt;
}

Result<Settled> use_suggestion(const frontend::Invocation& invocation, const Snapshot& file,
                               const edit::Suggestions& found, std::size_t number) {
  if (number == 0 || number > found.items.size()) {
    return fail(ErrorKind::Usage, fmt::format("there is no suggestion {}", number),
                fmt::format("Pick one from 1 to {}.", found.items.size()));
  }
  const std::string& text = found.items[number - 1].text;
  // The file may have moved on while the model thought.
  const Snapshot current = STET_TRY(invocation.services.workspace.snapshot(file.name));
  auto proposal = STET_TRY(edit::propose_suggestion(invocation.services, current, found.anchor, text));
  const Approval approval = invocation.arguments.has("--dry-run") ? Approval::DryRun : Approval::Allowed;
  return settle(invocation, std::move(proposal), approval, "suggestion: " + shortened(text, 120));
}

Result<frontend::Exit> run_suggest(const frontend::Invocation& invocation) {
  const auto& services = invocation.services;
  const Snapshot file = STET_TRY(services.workspace.read_typed(invocation.arguments.text("FILE")));
  const auto highlight = STET_TRY(highlight_argument(invocation.arguments, file));
  auto number = STET_TRY(invocation.arguments.count("--pick"));
  auto found = number ? edit::remembered_suggestions(services, file, highlight) : std::nullopt;
  if (!found) {
    found = STET_TRY(edit::suggest(services, file, highlight, invocation.arguments.text("--message"), invocation.run));
    edit::remember_suggestions(services, file, *found);
  }
  if (!number && !invocation.json) number = offer_suggestions(invocation, *found);
  STET_TRY(invocation.run.check());
  Settled settled = number ? STET_TRY(use_suggestion(invocation, file, *found, *number)) : Settled{};
  if (invocation.json) {
    const StoredMap stored(file);
    settled.json["suggestions"] = to_json(found->items);
    settled.json["start"] = stored.to_stored(found->span.begin).value;
    settled.json["end"] = stored.to_stored(found->span.end).value;
    settled.json["usage"] = to_json(operations::usage_of(invocation.run.budget->spent()));
    invocation.console.json(settled.json);
  }
  return settled.exit;
}

}  // namespace

frontend::Command suggest_command() {
  return {.name = "suggest",
          .summary = "Offer other wordings for a quote, and put the chosen one in its place",
          .options = {{.names = "FILE", .help = "The file that holds the quote", .required = true},
                      {.names = "--quote", .value = "TEXT", .help = "The text to reword", .required = true},
                      {"--prefix", "TEXT", "The words before it, to choose among repeats"},
                      {"--suffix", "TEXT", "The words after it"},
                      {"--near", "N", "The byte offset where it began"},
                      {"-m,--message", "WISH", "What you are after, such as \"shorter\""},
                      {"--pick", "N", "Write suggestion N of the list that was last shown for this quote"},
                      {"--dry-run", "", "Show the chosen one's diff, and write nothing"}},
          .run = run_suggest,
          .calls_models = true,
          .examples =
              "stet suggest design.md --quote \"very fast\"\nstet suggest design.md --quote \"very fast\" --pick 2"};
}

}  // namespace stet::cli
