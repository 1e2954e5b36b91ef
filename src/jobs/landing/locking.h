// Lists and edits the locks of `.stetlocks`. Only a person does this, so no front end offers it to a model.
#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/shape.h"
#include "core/fence/locks.h"
#include "core/fence/mark.h"
#include "core/text/snapshot.h"
#include "jobs/services.h"

namespace stet::landing {

struct LockedText {
  std::string file;
  std::string block;  ///< Empty for the whole file, whose lines are then not given.
  std::size_t start_line = 0;
  std::size_t end_line = 0;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "block", .presence = Presence::OmitEmpty},
                                                            {.member = "start_line", .presence = Presence::OmitEmpty},
                                                            {.member = "end_line", .presence = Presence::OmitEmpty}});
};
BOOST_DESCRIBE_STRUCT(LockedText, (), (file, block, start_line, end_line))

struct ListedLock {
  fence::LockKind kind = fence::LockKind::Keep;
  std::string target;
  std::string source;  ///< The file that says so: a `.stetlocks`, or one with a KEEP AS-IS comment.
  std::size_t line = 0;
  std::vector<LockedText> covers;
  std::string problem;  ///< Why it covers nothing.
};
BOOST_DESCRIBE_STRUCT(ListedLock, (), (kind, target, source, line, covers, problem))

/// Those of every `.stetlocks` that binds the workspace, and then the KEEP AS-IS comments in its files.
[[nodiscard]] Result<std::vector<ListedLock>> list_locks(const Services& services);
/// A target is PATH or PATH:BLOCK, from the current folder. If one's file or block is not there, none is locked.
[[nodiscard]] Result<std::vector<ListedLock>> lock(const Services& services, std::span<const std::string> targets,
                                                   fence::LockKind kind);
/// Gives the locks that it removed.
[[nodiscard]] Result<std::vector<ListedLock>> unlock(const Services& services, std::string_view target);

/// A line of `.stetlocks`, or a KEEP AS-IS comment, as it bears on one file.
struct BindingLock {
  fence::LockKind kind = fence::LockKind::Keep;
  std::string block;        ///< As the lock names it. Empty for the whole file.
  std::string origin;       ///< ".stetlocks:3". Empty for a comment.
  bool is_own = false;      ///< A line that names this file and no other.
  std::vector<Span> spans;  ///< None if it fits no block.
};
[[nodiscard]] Result<std::vector<BindingLock>> locks_on(const Services& services, const Snapshot& file);
/// Locks one block, under the shortest name that fits no other.
[[nodiscard]] Result<> lock_block(const Services& services, const Snapshot& file, std::string_view block);
/// Removes the file's own lines that name `block`.
[[nodiscard]] Result<> unlock_block(const Services& services, const Snapshot& file, std::string_view block);

/// What `.stetlocks` keeps in a file, to show to a model.
[[nodiscard]] Result<std::vector<fence::Mark>> locked_marks(const Services& services, const Snapshot& file);

}  // namespace stet::landing
