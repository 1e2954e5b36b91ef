#include "frontends/cli/help.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"

namespace stet::cli {
namespace {

using frontend::Command;
using frontend::Option;
using Rows = std::vector<std::pair<std::string, std::string>>;

std::string two_columns(std::string_view title, const Rows& rows) {
  if (rows.empty()) return {};
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  std::string table = fmt::format("\n{}:\n", title);
  for (const auto& [name, text] : rows) table += fmt::format("  {:<{}}  {}\n", name, width, text);
  return table;
}

}  // namespace

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  const auto add = [&](const Option& option) {
    if (std::ranges::find(options, option.names, &Option::names) == options.end()) options.push_back(option);
  };
  if (command.calls_models) {
    add({"--provider", "NAME", "Use this provider; `builtin` needs no model"});
    add({"--model", "ID", "Use this model"});
    add({"--max-cost", "DOLLARS", "Stop before a model call that could pass this total"});
  }
  add({"--json", "", "Print one JSON value, on failure too"});
  add({"--config", "FILE", "Read this config too, and trust it"});
  add({"--encoding", "NAME", "Read and write files without a BOM in this encoding, such as cp1251"});
  add({"--verbose", "", "Log what is done, as JSON lines on stderr"});
  add({"-h,--help", "", "Show this help"});
  return options;
}

std::string label_of(const Option& option) {
  return std::string(trim_end(fmt::format("{} {}", replace_all(option.names, ",", ", "), option.value)));
}

std::string usage_of(const Command& command) {
  std::string usage = "stet " + command.name;
  for (const Option& option : command.options) {
    if (option.names.starts_with('-') && !option.required) continue;
    const std::string word = label_of({split(option.names, ',').front(), option.value}) + (option.repeats ? "..." : "");
    usage += option.required ? " " + word : " [" + word + "]";
  }
  return usage + " [OPTIONS]";
}

std::string overview(std::span<const Command> commands) {
  Rows rows;
  for (const Command& command : commands) {
    const std::string_view first = split(command.name, ' ').front();
    const bool listed_with_parent =
        first != command.name && std::ranges::find(commands, first, &Command::name) != commands.end();
    if (!listed_with_parent) rows.emplace_back(command.name, command.summary);
  }
  return "Stet lets a language model work on code and documents without letting it loose.\n\nUsage: stet COMMAND "
         "[OPTIONS]\n" +
         two_columns("Commands", rows) +
         "\n`stet COMMAND --help` shows a command's options, and `stet --version` the version.\n";
}

std::string help_for(const Command& command, std::span<const Command> commands) {
  Rows subcommands;
  for (const Command& other : commands) {
    if (other.name.starts_with(command.name + ' ')) subcommands.emplace_back(other.name, other.summary);
  }
  Rows options;
  for (const Option& option : options_of(command)) options.emplace_back(label_of(option), option.help);
  std::string help =
      fmt::format("{}\n\nUsage: {}\n{}{}", command.summary, usage_of(command), two_columns("Subcommands", subcommands),
                  two_columns("Arguments and options", options));
  if (!command.examples.empty()) help += "\nExamples:\n";
  for (const std::string_view line : split(command.examples, '\n')) {
    if (!is_blank(line)) help += fmt::format("  {}\n", trim(line));
  }
  return help;
}

}  // namespace stet::cli
