// The files of a Proposal, each with the locks that hold in it.
#pragma once
#include <vector>

#include "core/fence/file_locks.h"
#include "jobs/landing/lock_book.h"
#include "jobs/landing/proposal.h"

namespace stet::landing {

/// Views its base.
struct FencedFile {
  outline::OutlinedText outlined;
  fence::FileLocks locks;

  /// The locks' marks, and then those of the request.
  [[nodiscard]] std::vector<fence::Mark> marks_with(const Intent& intent) const;
};

/// One for each base. The locks are those of `book`, of KEEP AS-IS comments, and of `keep_anywhere`.
[[nodiscard]] Result<std::vector<FencedFile>> fenced_files(const Proposal& proposal, LockBook& book);

/// The marks for `only` and `keep`. Each block must be in at least one of `files`; `FILE:BLOCK` picks the file.
[[nodiscard]] Result<std::vector<fence::Mark>> named_marks(const Intent& intent, const std::vector<FencedFile>& files);

}  // namespace stet::landing
