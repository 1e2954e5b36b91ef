// The turns that are under way in one workspace, and who changed what. All agents there share it.
//
// A change belongs to a call if it was made while that call ran. Any hook may be the one that sees it, and so notes it
// as a Step. It waits there until a hook of the right session claims it. What no call covers is the person's.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "infra/store/store.h"
#include "infra/system/files.h"

namespace stet::watch {

/// A file at one moment.
struct Version {
  std::string id;     ///< For Versions::content_of(). Empty if its bytes were not kept.
  unsigned mode = 0;  ///< 0 if there was no file.
  bool operator==(const Version&) const = default;
};
BOOST_DESCRIBE_STRUCT(Version, (), (id, mode))

struct Step {
  std::string name;
  Version before;
  Version after;
  std::int64_t when_ns = 0;
  bool was_locked = false;  ///< Or it is new, and so may be.
  bool was_listed = false;  ///< It was not ignored.
  std::string owner;        ///< The session that has claimed it.
};
BOOST_DESCRIBE_STRUCT(Step, (), (name, before, after, when_ns, was_locked, was_listed, owner))

struct Call {
  std::string id;
  std::int64_t begin_ns = 0;
  /// 0 until the next look. While it is open, this is the session's next hook: a call that fails or is refused may
  /// never report back.
  std::int64_t end_ns = 0;
  bool is_open = true;
  bool reaches_anything = true;
  std::vector<std::string> named;

  [[nodiscard]] bool names(const Step& step) const;
  [[nodiscard]] bool covers(const Step& step) const { return may_cover(step) && step.when_ns <= end_ns; }
  /// It will, if it turns out to have run until now.
  [[nodiscard]] bool may_cover(const Step& step) const;
  [[nodiscard]] bool has_not_run() const { return is_open && end_ns == begin_ns; }
};
BOOST_DESCRIBE_STRUCT(Call, (), (id, begin_ns, end_ns, is_open, reaches_anything, named))

struct GitState {
  std::string folder;      ///< Empty without git.
  std::int64_t stamp = 0;  ///< Changes with HEAD and the index.
  std::string head;        ///< Empty before the first commit.
  bool is_merging = false;
  std::vector<std::string> unmerged;
};
BOOST_DESCRIBE_STRUCT(GitState, (), (folder, stamp, head, is_merging, unmerged))

struct Turn {
  std::string session;
  std::string summary;
  std::string change_id;  ///< Once it is in the journal. A turn may go on after that.
  std::int64_t began_ns = 0;
  std::int64_t last_hook_ns = 0;
  bool has_news = false;  ///< A call has begun since it was last put in the journal.
  std::string tips;       ///< The id of a copy that lists git's tips as the turn began.
  std::string first_head;
  GitState git;  ///< At its last hook.
  std::vector<Call> calls;
  std::string untold;  ///< For the agent, at the next hook that can carry it.
};
BOOST_DESCRIBE_STRUCT(Turn, (),
                      (session, summary, change_id, began_ns, last_hook_ns, has_news, tips, first_head, git, calls,
                       untold))

struct Ledger {
  std::int64_t last_look_ns = 0;
  std::vector<Turn> turns;
  std::vector<Step> steps;  ///< In order.

  [[nodiscard]] Turn* turn_of(const std::string& session);
  [[nodiscard]] bool has_open_calls() const;
  /// Notes those that a call may cover.
  void note(std::vector<Step> seen);
  /// Of the turns that may have made it, the one whose call names the file, or else began last.
  [[nodiscard]] const Turn* likeliest_maker(const Step& step) const;
  void remove_turn(const std::string& session);
};
BOOST_DESCRIBE_STRUCT(Ledger, (), (last_look_ns, turns, steps))

/// In the state folder.
[[nodiscard]] Result<fs::path> watch_folder(store::Store& store);
/// A damaged one is reported, and read as empty.
[[nodiscard]] Ledger read_ledger(const fs::path& file, const store::Store& store);
[[nodiscard]] Result<> write_ledger(const fs::path& file, const Ledger& ledger);

}  // namespace stet::watch
