#include <fmt/format.h>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "frontends/shared/command.h"
#include "jobs/landing/landing.h"

namespace stet::cli {
namespace {

struct LockList {
  std::vector<landing::ListedLock> locks;
};
BOOST_DESCRIBE_STRUCT(LockList, (), (locks))

void print_lock(frontend::Console& console, const landing::ListedLock& lock) {
  constexpr std::size_t kMostShown = 5;
  console.print(fmt::format("{:<9} {}", name_of(lock.kind), lock.target), frontend::Style::Bold);
  console.line(fmt::format("  {}:{}", lock.source, lock.line), frontend::Style::Dim);
  if (!lock.problem.empty()) return console.line("          " + lock.problem, frontend::Style::Yellow);
  if (lock.covers.front().block.empty()) return console.line("          " + counted(lock.covers.size(), "whole file"));
  for (std::size_t i = 0; i < std::min(lock.covers.size(), kMostShown); ++i) {
    const landing::LockedText& text = lock.covers[i];
    console.line(fmt::format("          {}, lines {}-{} of {}", text.block, text.start_line, text.end_line, text.file));
  }
  if (lock.covers.size() > kMostShown)
    console.line(fmt::format("          and {} more", lock.covers.size() - kMostShown));
}

frontend::Exit report_locks(const frontend::Invocation& invocation, const LockList& list, std::string_view note) {
  if (invocation.json) {
    invocation.console.json(to_json(list));
    return frontend::Exit::Done;
  }
  for (const landing::ListedLock& lock : list.locks) print_lock(invocation.console, lock);
  if (!note.empty()) invocation.console.note(note);
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_lock(const frontend::Invocation& invocation) {
  const bool is_add_only = invocation.arguments.has("--add-only");
  LockList list;
  if (!invocation.arguments.has("TARGET")) {
    if (is_add_only)
      return fail(ErrorKind::Usage, "--add-only needs a TARGET", "For example: stet lock 'tests/**' --add-only");
    list.locks = STET_TRY(landing::list_locks(invocation.services));
    return report_locks(invocation, list,
                        list.locks.empty() ? "Nothing is locked. `stet lock FILE:BLOCK` locks a block." : "");
  }
  list.locks = STET_TRY(landing::lock(invocation.services, invocation.arguments.all("TARGET"),
                                      is_add_only ? fence::LockKind::AddOnly : fence::LockKind::Keep));
  return report_locks(invocation, list, fmt::format("Locked. Commit {} to share it.", list.locks.front().source));
}

Result<frontend::Exit> run_unlock(const frontend::Invocation& invocation) {
  LockList list;
  for (const std::string& target : invocation.arguments.all("TARGET")) {
    for (landing::ListedLock& lock : STET_TRY(landing::unlock(invocation.services, target)))
      list.locks.push_back(std::move(lock));
  }
  return report_locks(invocation, list, "Unlocked.");
}

}  // namespace

std::vector<frontend::Command> lock_commands() {
  const frontend::Option root{"--root", "DIR", "The workspace (default: the one around the current folder)"};
  return {
      {.name = "lock",
       .summary = "Close a block or files to every model, or list what is locked",
       .options = {{"TARGET", "", "FILE:BLOCK, a file, a folder, or a glob in quotes", true},
                   {"--add-only", "", "Allow new tests and definitions, and keep those that exist"},
                   root},
       .run = run_lock,
       .root_argument = root.names,
       .survives_bad_config = true,
       .examples = "stet lock src/pay.py:charge\nstet lock 'docs/**/*.md:Licence'\nstet lock 'tests/**' --add-only"},
      {.name = "unlock",
       .summary = "Remove a lock from .stetlocks",
       .options = {{"TARGET", "", "As it was given to `stet lock`", true, true}, root},
       .run = run_unlock,
       .root_argument = root.names,
       .survives_bad_config = true}};
}

}  // namespace stet::cli
