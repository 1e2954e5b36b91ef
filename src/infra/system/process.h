// Runs another program. Only a command line of the user's own goes through a shell.
#pragma once
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "infra/system/run.h"

namespace stet {

struct ProcessCall {
  std::vector<std::string> arguments;  ///< The first is looked up on PATH.
  std::vector<std::string> variables;  ///< "NAME=value" sets one, and a bare "NAME" removes it.
  std::string_view input;
  std::size_t most_output_bytes = 4 * limits::kFileBytes;
};

struct ProcessResult {
  int exit_code = 0;  ///< 128 plus the signal, if one ended it.
  std::string output;
  std::string errors;
};

/// An exit code other than 0 is no Error. A program that is not installed is NotFound. Stopping the Run kills it.
[[nodiscard]] Result<ProcessResult> run_process(const ProcessCall& call, const Run& run = {});

struct ShellCall {
  std::string command;
  std::filesystem::path folder;  ///< Empty for the current one.
  std::chrono::milliseconds time_limit{};
  std::size_t most_output_bytes = 0;  ///< Of more, the start and the end are kept.
};

struct ShellResult {
  std::optional<int> exit_code;  ///< Nothing if it ran out of time.
  std::string output;            ///< Both streams, as they came.
};

/// With no input and no terminal. The time limit, or stopping the Run, kills it with all that it has started.
[[nodiscard]] Result<ShellResult> run_shell(const ShellCall& call, const Run& run);
/// Hands the terminal to `command`, with `argument` as its last word. Gives its exit code.
[[nodiscard]] Result<int> run_on_terminal(const std::string& command, const std::string& argument);

}  // namespace stet
