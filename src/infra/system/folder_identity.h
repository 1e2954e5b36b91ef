// What tells a folder from any other, whatever it is called.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "infra/system/files.h"

namespace stet {

struct FolderIdentity {
  /// The inode and its birth. A rename keeps it; a copy, or a new folder that reuses the inode, has another.
  std::string name;
  std::int64_t born_ns = 0;  ///< 0 where the file system does not say.
  std::int64_t device = 0;   ///< Not part of the name, since it may change when the machine restarts.
};

/// Nothing if there is no such folder.
[[nodiscard]] std::optional<FolderIdentity> identity_of(const fs::path& folder);
[[nodiscard]] bool has_identity(const fs::path& folder, const std::string& name);

/// Call before an identity is written down. An overlay, as in a container, gives a folder a new birth time at the first
/// change in it; this brings that about now.
void pin_identity(const fs::path& folder);
/// Whether its file system may number inodes afresh each time it is mounted.
[[nodiscard]] bool may_be_renumbered(const fs::path& folder);

}  // namespace stet
