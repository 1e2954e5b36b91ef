// The only writer of users' files, and the way back.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/landing/land.h"
#include "jobs/services.h"

namespace stet::landing {

/// Lands the accepted changes in the workspace's files. `summary` is the line that `stet log` shows.
[[nodiscard]] Result<Landed> commit(const Services& services, Proposal proposal, Accepted accepted,
                                    std::string_view summary, const Reconsider& reconsider = {});

/// Writes a whole text over the Snapshot that it was made from, outside the undo history: an editor's save.
/// Fails (Stale) if the file is no longer `base`. Gives notices for the user.
[[nodiscard]] Result<std::vector<std::string>> save(const Services& services, const Snapshot& base,
                                                    const std::string& text);

struct HistoryEntry {
  std::string id;
  std::int64_t time_ms = 0;
  std::string summary;
  std::vector<std::string> files;
  bool undone = false;
};

struct Reverted {
  HistoryEntry entry;
  std::string diff;
};

/// Takes back a change, by default this workspace's last, and keeps what was typed since. Refuses if the two overlap.
[[nodiscard]] Result<Reverted> undo(const Services& services, std::string_view change_id = {});
[[nodiscard]] Result<Reverted> redo(const Services& services, std::string_view change_id = {});
/// This workspace's changes, newest first.
[[nodiscard]] Result<std::vector<HistoryEntry>> history(const Services& services, std::size_t most);

}  // namespace stet::landing
