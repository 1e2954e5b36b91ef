// Writes that another program made: judged by the locks and the gate, put back, and kept for undo.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "infra/workspace/file_write.h"
#include "jobs/landing/lock_book.h"
#include "jobs/services.h"

namespace stet::landing {

struct Rewrite {
  std::string name;
  workspace::Content before;
  workspace::Content after;
};

struct Breach {
  std::string reason;
  std::size_t line = 1;  ///< In the new text.
};

struct Leniency {
  std::vector<std::string> precedents;  ///< Other texts of the file. A block may become what it is in one of them.
  bool may_lift_comments = false;       ///< Removing a KEEP AS-IS comment frees its block.
};

struct Judgement {
  std::vector<Breach> breaches;
  workspace::Content repaired;  ///< With any breach: the new file, less what breaks a lock.
  bool takes_more = false;      ///< Some of what is not locked had to go with that.
  std::vector<std::string> notices;
  std::vector<Breach> lifted;  ///< The KEEP AS-IS comments that are gone.
};

[[nodiscard]] Result<Judgement> judge(const workspace::Workspace& workspace, LockBook& book, const Rewrite& rewrite,
                                      const Leniency& leniency = {});

struct Reversed {
  workspace::Content content;
  bool is_whole = true;  ///< Else later edits were in the way of some of it, which stays.
};
/// What the file would hold had the rewrite never been made.
[[nodiscard]] Reversed without(const workspace::Workspace& workspace, const Rewrite& rewrite,
                               const workspace::Content& now);

/// How the summary of a put_back() begins.
inline constexpr std::string_view kPutBack = "Stet put back ";
/// Writes the files as one change, and gives its id. Unlike any other write, it also replaces a read-only file.
[[nodiscard]] Result<std::string> put_back(const Services& services, std::string_view what,
                                           std::vector<workspace::FileWrite> writes);
/// Keeps writes that are already made as one change, in place of `change_id` unless that was undone. Gives its id.
[[nodiscard]] Result<std::string> record(const Services& services, std::string change_id, const std::string& summary,
                                         const std::vector<workspace::FileWrite>& writes);

}  // namespace stet::landing
