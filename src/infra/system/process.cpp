#include "infra/system/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <span>

#include "infra/system/descriptor.h"
#include "infra/system/files.h"

namespace stet {
namespace {

/// Standard input, output and error.
using Streams = std::array<Descriptor, 3>;

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> variables_with(const std::vector<std::string>& changes) {
  const auto name_in = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  for (const std::string& change : changes) {
    std::erase_if(variables, [&](const std::string& entry) { return name_in(entry) == name_in(change); });
    if (change.contains('=')) variables.push_back(change);
  }
  return variables;
}

/// `theirs` become its standard streams; with none it shares ours.
Result<pid_t> spawn(const ProcessCall& call, std::span<const int> theirs, short flags = 0) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < std::ssize(theirs); ++i) posix_spawn_file_actions_adddup2(&actions, theirs[i], i);
  // Stet ignores these, and a child would inherit that.
  sigset_t restored;
  sigemptyset(&restored);
  for (const int number : {SIGPIPE, SIGXFSZ}) sigaddset(&restored, number);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags | POSIX_SPAWN_SETSIGDEF));
  const auto variables = variables_with(call.variables);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, call.arguments.front().c_str(), &actions, &attributes,
                                   pointers_to(call.arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT) {
    return fail(ErrorKind::NotFound, fmt::format("{} is not installed", call.arguments.front()),
                "Install it, or add its folder to PATH.");
  }
  if (failure != 0) return system_failure("start", call.arguments.front(), failure);
  return child;
}

Result<pid_t> spawn_piped(const ProcessCall& call, Streams& ours, short flags = 0) {
  Streams theirs;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    // Input goes through a socket, where a write to a child that has gone need not raise SIGPIPE.
    std::array<int, 2> ends{};
    const int made =
        i == 0 ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) : pipe2(ends.data(), O_CLOEXEC);
    if (made != 0) return system_failure("start", call.arguments.front(), errno);
    ours[i] = Descriptor(ends[0]);
    theirs[i] = Descriptor(ends[1]);
  }
  return spawn(call, std::array{theirs[0].get(), theirs[1].get(), theirs[2].get()}, flags);
}

/// Nothing if `options` say not to wait, and it still runs.
std::optional<int> exit_code_of(pid_t child, int options = 0) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, options)) < 0 && errno == EINTR) {
  }
  if (ended == 0) return std::nullopt;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Appends what is there within `wait`, and says whether there was anything. Closes `stream` at its end.
bool read_some(Descriptor& stream, std::string& output, std::chrono::milliseconds wait = {}) {
  std::array<char, std::size_t{1} << 16> buffer;
  if (!has_input(stream.get(), wait)) return false;
  const auto got = read(stream.get(), buffer.data(), buffer.size());
  if (got > 0) output.append(buffer.data(), got);
  if (got == 0 || (got < 0 && errno != EINTR)) stream.close();
  return got > 0;
}

/// A failure's cause is mostly near the end.
void leave_out_middle(std::string& output, std::size_t most_bytes) {
  constexpr std::string_view kGap = "\n[...]\n";
  if (output.size() > most_bytes + kGap.size()) output.replace(most_bytes / 4, output.size() - most_bytes, kGap);
}

Result<> exchange(const ProcessCall& call, Streams& streams, ProcessResult& result, const Run& run) {
  std::string_view input = call.input;
  while (streams[1] || streams[2]) {
    STET_TRY(run.check());
    if (input.empty()) streams[0].close();
    std::array<pollfd, 3> waits{
        {{streams[0].get(), POLLOUT, 0}, {streams[1].get(), POLLIN, 0}, {streams[2].get(), POLLIN, 0}}};
    if (poll(waits.data(), waits.size(), kStopCheck.count()) <= 0) continue;
    if (waits[0].revents != 0) {
      const auto sent = send(streams[0].get(), input.data(), input.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      input.remove_prefix(sent >= 0 ? sent : errno == EAGAIN || errno == EINTR ? 0 : input.size());
    }
    for (const int i : {1, 2}) {
      if (waits[i].revents != 0) read_some(streams[i], i == 1 ? result.output : result.errors);
    }
    if (result.output.size() + result.errors.size() > call.most_output_bytes) {
      return fail(ErrorKind::Limit, fmt::format("{} printed more than the limit of {} MiB", call.arguments.front(),
                                                call.most_output_bytes / limits::kMiB));
    }
  }
  return {};
}

}  // namespace

Result<ProcessResult> run_process(const ProcessCall& call, const Run& run) {
  Streams streams;
  const pid_t child = STET_TRY(spawn_piped(call, streams));
  ProcessResult result;
  const Result<> exchanged = exchange(call, streams, result, run);
  if (!exchanged) kill(child, SIGKILL);
  streams[0].close();
  result.exit_code = *exit_code_of(child);
  STET_TRY(exchanged);
  return result;
}

Result<ShellResult> run_shell(const ShellCall& call, const Run& run) {
  Streams streams;
  // The shell changes the folder, since posix_spawn can do that only from glibc 2.29 on.
  const std::string script = R"(exec 2>&1; cd -P "$1" || exit; shift; )" + call.command;
  const fs::path folder = "." / call.folder;  // With the dot, CDPATH is not searched.
  const pid_t child = STET_TRY(spawn_piped({{"sh", "-c", script, "sh", folder}}, streams, POSIX_SPAWN_SETSID));
  streams[0].close();
  const Run limited = run.within(call.time_limit);
  ShellResult result;
  // It is the shell's end that counts, since a server that it has left running may hold the pipe open.
  while (!result.exit_code && limited.check()) {
    read_some(streams[1], result.output, kStopCheck);
    leave_out_middle(result.output, call.most_output_bytes);
    result.exit_code = exit_code_of(child, WNOHANG);
  }
  if (!result.exit_code) {
    kill(-child, SIGKILL);
    std::ignore = exit_code_of(child);
  }
  // One read takes all that a pipe holds. A mistake in the command line is reported before the streams are joined.
  for (const int i : {1, 2}) read_some(streams[i], result.output);
  leave_out_middle(result.output, call.most_output_bytes);
  STET_TRY(run.check());
  return result;
}

Result<int> run_on_terminal(const std::string& command, const std::string& argument) {
  return *exit_code_of(STET_TRY(spawn({.arguments = {"sh", "-c", command + " \"$1\"", "sh", argument}}, {})));
}

}  // namespace stet
