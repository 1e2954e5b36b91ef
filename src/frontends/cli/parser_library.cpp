#include <CLI/CLI.hpp>
#include <algorithm>

#include "core/base/strings.h"
#include "frontends/cli/parser.h"

namespace stet::cli {
namespace {

using frontend::Option;

std::string last_name(const Option& option) { return std::string(split(option.names, ',').back()); }

/// To declare an option costs more than to parse it, so those that were not typed are left out. Short ones may be
/// bunched.
bool may_be_typed(const Option& option, const std::vector<std::string>& words) {
  const auto may_be_in = [&](std::string_view word) {
    if (!word.starts_with("--")) return word.starts_with('-') && !option.names.starts_with("--");
    return option.names.contains(word.substr(0, word.find('=')));
  };
  return std::ranges::any_of(words, may_be_in);
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (option.value.empty()) return app.add_flag(std::string(option.names))->disable_flag_override();
  return app.add_option(std::string(option.names))->expected(1)->take_all()->allow_extra_args(false);
}

std::unexpected<Error> unexpected_word(std::span<const Option> options, const std::string& word) {
  std::vector<std::string> names(options.size());
  std::ranges::transform(options, names.begin(), last_name);
  const auto nearest = nearest_names(word.substr(0, word.find('=')), names);
  if (!word.starts_with('-')) return fail(ErrorKind::Usage, "one argument too many: " + word);
  return fail(ErrorKind::Usage, "unknown option " + word,
              nearest.empty() ? "" : "Did you mean " + nearest.front() + "?");
}

}  // namespace

Result<frontend::Arguments> parse_arguments(std::span<const Option> options, std::vector<std::string> words) {
  // Positional words are dealt out here, since CLI11 would split one that is in brackets.
  const auto dashes = std::ranges::find(words, "--");
  const std::vector<std::string> after_dashes(dashes == words.end() ? dashes : dashes + 1, words.end());
  words.erase(dashes, words.end());
  std::ranges::reverse(words);

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<CLI::Option*> declared;
  for (const Option& option : options) {
    declared.push_back(option.names.starts_with('-') && may_be_typed(option, words) ? declare(app, option) : nullptr);
  }
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    const std::string_view what = error.what();
    const std::string name(what.substr(0, what.find_first_of(": ")));
    return fail(ErrorKind::Usage, what.contains("required") ? name + " needs a value" : std::string(what));
  }

  std::vector<std::string> positionals = app.remaining();
  for (const std::string& word : positionals) {
    if (word.size() > 1 && word.starts_with('-')) return unexpected_word(options, word);
  }
  positionals.insert(positionals.end(), after_dashes.begin(), after_dashes.end());

  frontend::Arguments arguments;
  auto next = positionals.begin();
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string name = last_name(options[i]);
    if (declared[i] != nullptr) {
      for (const std::string& value : declared[i]->results()) arguments.add(name, value);
    }
    const bool is_positional = !options[i].names.starts_with('-');
    while (is_positional && next != positionals.end() && (options[i].repeats || !arguments.has(name))) {
      arguments.add(name, *next++);
    }
    if (options[i].required && !arguments.has(name)) return fail(ErrorKind::Usage, name + " is missing");
  }
  if (next != positionals.end()) return unexpected_word(options, *next);
  return arguments;
}

}  // namespace stet::cli
