// Past changes, and the way back. Undo and redo are one operation: reverse the change's latest write.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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

/// This workspace's changes, newest first.
[[nodiscard]] Result<std::vector<HistoryEntry>> history(const Services& services, std::size_t most);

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

}  // namespace stet::landing
