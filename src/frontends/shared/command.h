// A command as data. The parser, the help and the shell completions are all made from this.
#pragma once
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "frontends/shared/console.h"
#include "infra/system/run.h"
#include "jobs/services.h"

namespace stet::frontend {

enum class Exit { Done = 0, Refused = 1, Usage = 2, NeedsUser = 3, NoModel = 4, Interrupted = 130 };
[[nodiscard]] Exit exit_for(ErrorKind kind);

/// Views its words, which are literals: every command is listed at each start.
struct Option {
  /// "--dry-run" or "-m,--message"; without dashes, a positional argument such as "FILE".
  std::string_view names;
  std::string_view value;  ///< What the help calls its value. Empty for a switch or a positional.
  std::string_view help;
  bool repeats = false;
  bool required = false;
};

/// What was typed, under each option's last name: "--message", "FILE".
class Arguments {
 public:
  void add(const std::string& name, std::string value) { values_[name].push_back(std::move(value)); }
  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  /// Empty if it was not given.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  /// Fails (Usage) if it was given and is no whole number.
  [[nodiscard]] Result<std::optional<std::size_t>> count(std::string_view name) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Invocation {
  const Arguments& arguments;
  const Services& services;
  const Run& run;  ///< Stopped by Ctrl-C and SIGTERM. Its events go to the console.
  Console& console;
  bool json = false;  ///< `--json`: print exactly one JSON value.
};

struct Command {
  std::string name;  ///< "undo", or "review merge" for a subcommand. The longest name that fits wins.
  std::string summary;
  std::vector<Option> options;  ///< Besides `--json`, `--config`, `--encoding` and `--verbose`, which all take.
  /// A returned Error is printed, as text or JSON, and decides the exit code.
  std::function<Result<Exit>(const Invocation&)> run;
  /// Adds `--provider`, `--model` and `--max-cost`, which reach the Config and the Run, and prints the total spent.
  bool calls_models = false;
  std::string_view root_argument;    ///< The option that names the workspace's root, if any: "--root", "DIR".
  bool survives_bad_config = false;  ///< Runs with the defaults when the config cannot be read.
  std::string examples;              ///< Shown under the help.
  /// In place of `run`, for a command that finds its own workspace, and that no broken store or config may stop.
  std::function<Result<Exit>(const Arguments&, Console&)> run_alone;
};

}  // namespace stet::frontend
