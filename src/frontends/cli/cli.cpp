#include "frontends/cli/cli.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/version.h"
#include "frontends/cli/commands/all.h"
#include "frontends/cli/help.h"
#include "frontends/cli/parser.h"
#include "frontends/cli/reference.h"
#include "frontends/operations/failure.h"
#include "frontends/shared/project.h"
#include "infra/system/interrupt.h"
#include "infra/system/log.h"
#include "infra/system/terminal.h"

namespace stet::cli {
namespace {

using frontend::Arguments;
using frontend::Command;
using frontend::Console;
using frontend::Exit;

/// The command with the longest name that `words` begin with. Its name is taken out of them.
Result<const Command*> take_command(const std::vector<Command>& commands, std::vector<std::string>& words) {
  for (std::size_t length = std::min<std::size_t>(2, words.size()); length > 0; --length) {
    const auto found = std::ranges::find(commands, join(std::span(words).first(length), " "), &Command::name);
    if (found == commands.end()) continue;
    words.erase(words.begin(), words.begin() + std::ssize(split(found->name, ' ')));
    return &*found;
  }
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  const auto nearest = nearest_names(words.front(), names);
  return fail(
      ErrorKind::Usage, fmt::format("there is no command \"{}\"", words.front()),
      nearest.empty() ? "`stet --help` lists the commands." : fmt::format("Did you mean `stet {}`?", nearest.front()));
}

/// For words that a command does not take: the subcommand that one of them may have meant, or else its usage.
std::string usage_hint(const Command& command, const std::vector<Command>& commands,
                       const std::vector<std::string>& words) {
  std::vector<std::string> subcommands;
  for (const Command& other : commands) {
    if (other.name.starts_with(command.name + ' ')) subcommands.push_back(other.name.substr(command.name.size() + 1));
  }
  const auto nearest = words.empty() ? std::vector<std::string>{} : nearest_names(words.front(), subcommands);
  if (!nearest.empty()) return fmt::format("Did you mean `stet {} {}`?", command.name, nearest.front());
  return fmt::format("Usage: {}. `stet {} --help` says more.", usage_of(command), command.name);
}

bool takes_value(const std::vector<Command>& commands, std::string_view word) {
  const auto is_it = [&](const frontend::Option& option) {
    const auto names = split(option.names, ',');
    return !option.value.empty() && std::ranges::find(names, word) != names.end();
  };
  return std::ranges::any_of(commands,
                             [&](const Command& command) { return std::ranges::any_of(options_of(command), is_it); });
}

/// `stet --json log` means `stet log --json`, `stet review --json staged` means `stet review staged --json`, and
/// `stet help log` means `stet log --help`.
void move_options_back(const std::vector<Command>& commands, std::vector<std::string>& words) {
  if (words.size() > 1 && words.front() == "help") words.front() = "--help";
  const auto past_options = [&](auto word, auto end) {
    while (word != end && word->starts_with('-')) word += word + 1 != end && takes_value(commands, *word) ? 2 : 1;
    return word;
  };
  const auto name = past_options(words.begin(), words.end());
  if (name == words.end()) return;
  std::rotate(words.begin(), name, std::find(name, words.end(), "--"));

  const auto dashes = std::find(words.begin() + 1, words.end(), "--");
  const auto second = past_options(words.begin() + 1, dashes);
  if (second != dashes &&
      std::ranges::find(commands, words.front() + ' ' + *second, &Command::name) != commands.end()) {
    std::rotate(words.begin() + 1, second, second + 1);
  }
}

void report_spend(Console& console, const Spend& spend) {
  if (spend.calls == 0) return;
  std::string cost = spend.unpriced_calls == spend.calls ? "unpriced" : fmt::format("${:.4f}", spend.dollars);
  if (spend.unpriced_calls > 0 && spend.unpriced_calls < spend.calls) {
    cost += fmt::format(" and {} unpriced", spend.unpriced_calls);
  }
  console.note(fmt::format("{}, {} tokens in and {} out, {}", counted(spend.calls, "model call"), spend.input_tokens,
                           spend.output_tokens, cost),
               frontend::Style::Dim);
}

config::Sources sources_of(const Command& command, const Arguments& arguments) {
  return {.root = arguments.has(command.root_argument) ? std::filesystem::path(arguments.text(command.root_argument))
                                                       : workspace::Workspace::root_around("."),
          .config_file = arguments.text("--config"),
          .provider = arguments.text("--provider"),
          .model = arguments.text("--model"),
          .max_cost = arguments.text("--max-cost"),
          .encoding = arguments.text("--encoding")};
}

Result<Exit> invoke(const Command& command, const Arguments& arguments, Console& console, const std::stop_token& stop) {
  const bool json = arguments.has("--json");
  Run run{.stop = stop, .sink = [&console, json](const Event& event) {
            if (!json || event.kind != Event::Kind::Text) console.show(event);
          }};
  if (arguments.has("--verbose")) enable_log();
  const auto bad_config = command.survives_bad_config ? frontend::BadConfig::GivesDefaults : frontend::BadConfig::Fails;
  const auto project = STET_TRY(frontend::Project::open(sources_of(command, arguments), run, bad_config));
  run.budget = std::make_shared<Budget>(project->services().config.max_cost);
  Result<Exit> result = command.run({arguments, project->services(), run, console, json});
  report_spend(console, run.budget->spent());
  return result;
}

bool asks_for_version(const std::string& word) { return word == "--version" || word == "version"; }

Result<Exit> dispatch(const std::vector<Command>& commands, std::vector<std::string> words, Console& console,
                      const std::stop_token& stop) {
  if (words.empty() || words.front() == "help" || words.front() == "--help" || words.front() == "-h") {
    console.print(overview(commands));
    return Exit::Done;
  }
  if (std::ranges::count(words, "--json") == 1 && std::ssize(words) == 2 &&
      std::ranges::any_of(words, asks_for_version)) {
    console.json(json::object{{"version", version()}});
    return Exit::Done;
  }
  if (asks_for_version(words.front())) {
    console.line(fmt::format("stet {}", version()));
    return Exit::Done;
  }
  const Command& command = *STET_TRY(take_command(commands, words));
  std::vector<frontend::Option> options = options_of(command);
  auto arguments = parse_arguments(options, words);
  const auto asks_for_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (arguments ? arguments->has("--help") : std::ranges::any_of(words, asks_for_help)) {
    console.print(help_for(command, commands));
    return Exit::Done;
  }
  if (arguments && command.run_alone) return command.run_alone(*arguments, console);
  if (arguments) return invoke(command, *arguments, console, stop);
  if (arguments.error().hint.empty()) arguments.error().hint = usage_hint(command, commands, words);
  return std::unexpected(std::move(arguments.error()));
}

}  // namespace

int run(std::vector<std::string> words, std::vector<Command> others, frontend::MoreChecks more_checks) {
  fill_closed_streams();
  const Interrupts interrupts;
  Console console(interrupts.token());
  std::vector<Command> commands = all_commands(more_checks);
  std::ranges::move(others, std::back_inserter(commands));
  add_reference_commands(commands);
  move_options_back(commands, words);
  const bool json = std::ranges::find(words, "--json") != words.end();

  Result<Exit> result;
  try {
    result = dispatch(commands, std::move(words), console, interrupts.token());
  } catch (const std::bad_alloc&) {
    result = fail(ErrorKind::Limit, "out of memory", "Allow more memory, or use a smaller input.");
  } catch (const std::exception& bug) {
    result =
        fail(ErrorKind::Io, fmt::format("internal error: {}", bug.what()), "This is a bug in Stet. Please report it.");
  }
  console.clear_status();
  // The signal also ends a blocked call or a child process, whose failure is then no fault of its own.
  if (!result && was_interrupted()) result.error().kind = ErrorKind::Cancelled;
  if (!result && json) console.json(to_json(operations::error_body_of(result.error())));
  if (!result && !json) console.error(result.error());
  if (const Result<> printed = console.check_output(); !printed) {
    console.error(printed.error());
    result = std::unexpected(printed.error());
  }
  return std::to_underlying(result ? *result : frontend::exit_for(result.error().kind));
}

}  // namespace stet::cli
