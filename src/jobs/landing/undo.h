// Past changes, and the way back. Undo and redo are one operation: reverse the change's latest write.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/hunks.h"
#include "jobs/landing/proposal.h"
#include "jobs/services.h"

namespace stet::landing {

struct HistoryEntry {
  std::string id;
  std::int64_t time_ms = 0;
  std::string summary;
  std::vector<std::string> files;
  bool undone = false;
};

/// This workspace's changes, newest first. With `file`, only those that touch it.
[[nodiscard]] Result<std::vector<HistoryEntry>> history(const Services& services, std::size_t most,
                                                        std::string_view file = {});

struct Reverted {
  HistoryEntry entry;
  std::string diff;
  std::vector<std::string> warnings;  ///< Such as of a later change that seems to need what is now gone.
};

/// A change as it was made, by default the latest. Nothing is written.
[[nodiscard]] Result<Reverted> show(const Services& services, std::string_view change_id = {});

struct UndoTerms {
  bool by_model = false;          ///< Then the locks bind it. A person who asks for an undo has accepted it.
  std::vector<std::string> keep;  ///< More blocks and files that a model must leave alone.
  bool check = true;              ///< The syntax of a file that has been edited since.
};

/// Takes back a change, by default this workspace's last, and keeps what was typed since. Each part goes back to its
/// own block, or the whole is refused.
[[nodiscard]] Result<Reverted> undo(const Services& services, std::string_view change_id = {},
                                    const UndoTerms& terms = {});
[[nodiscard]] Result<Reverted> redo(const Services& services, std::string_view change_id = {},
                                    const UndoTerms& terms = {});

/// Makes the later change part of the earlier, so that one undo takes back both and keeps what was typed between them.
/// Refused if that typing is in the way.
[[nodiscard]] Result<> join_changes(const Services& services, std::string_view earlier_id, std::string_view later_id);

struct ProposedUndo {
  HistoryEntry entry;
  Proposal proposal;
};
/// The hunks that would take a change back, to choose from. Those that cannot be placed are left out with a notice.
[[nodiscard]] Result<ProposedUndo> propose_undo(const Services& services, std::string_view change_id);

/// One run of lines that a past change made.
struct PastHunk {
  std::string file;
  Hunk hunk;
  bool stands = false;  ///< False once it has been taken back, by an undo or by hand.
};
[[nodiscard]] Result<std::vector<PastHunk>> past_hunks(const Services& services, std::string_view change_id);
/// Takes back one of those, as a change of its own, and gives that change's id.
[[nodiscard]] Result<std::string> undo_hunk(const Services& services, std::string_view change_id, std::size_t index);

}  // namespace stet::landing
