// The one verdict on other programs' writes, for hooks and for `stet check`: the gate's, less what git explains.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "infra/git/repository.h"
#include "jobs/landing/landing.h"
#include "jobs/watch/event.h"
#include "jobs/watch/ledger.h"
#include "jobs/watch/lock_texts.h"

namespace stet::watch {

struct Case {
  landing::Rewrite rewrite;
  /// The file without the whole turn. To come back to that, as `git stash pop` does, is no breach.
  workspace::Content original;
  bool is_on_disk = false;  ///< Its new bytes are, so git's filters can be asked about them.
  landing::Judgement judgement;
};

/// The commits whose text a write may bring back.
struct History {
  const git::Repository* repository = nullptr;
  std::string head;  ///< Before the writes. What it has counts as existing under `add-only`.
  std::string new_head;
  std::vector<std::string> tips;
  /// Git's own folder, for a turn that is under way. Then what git has fetched, merged or stashed in it counts too.
  fs::path folder;
  std::string first_head;  ///< As that turn began.
};

struct Terms {
  LockTexts locks;
  const HookSettings* settings = nullptr;
  bool may_lift_comments = false;
};

/// Fills in each judgement.
[[nodiscard]] Result<> rule_on(std::vector<Case>& cases, const workspace::Workspace& workspace, const History& history,
                               const Terms& terms);

/// Asks git only if `known` is out of date.
[[nodiscard]] GitState git_state(const git::Repository* repository, GitState known = {});

}  // namespace stet::watch
