// Changing several files, all or none. The journal calls these, and makes them safe against a crash.
#pragma once
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "infra/system/files.h"

namespace stet::workspace {

/// A file's bytes as stored, or nothing if there is no such file.
using Content = std::optional<std::string>;
/// A symbolic link is a Content too, since another program's turn may make or remove one. Nothing for any other.
[[nodiscard]] std::optional<std::string_view> link_target(const Content& content);

struct FileWrite {
  fs::path path;  ///< Absolute, with no symlink among its folders.
  Content before;
  Content after;
  std::optional<FileMode> mode;      ///< For a file that must be created. One that exists keeps its own.
  fs::path made_folder;              ///< The topmost folder made for the file. It goes with the file, if empty by then.
  std::optional<unsigned> new_bits;  ///< Its permissions afterwards. With them, it may be read-only before.
};

[[nodiscard]] Result<Content> content_of(const fs::path& path);
[[nodiscard]] std::optional<FileMode> mode_of(const fs::path& path);

/// Fails if the file is read-only or its path now leads elsewhere. Fills in `mode` and `made_folder`.
[[nodiscard]] Result<> prepare(FileWrite& write);
/// Writes and syncs every temporary file, then renames them all; a mounted file is overwritten instead. Fails
/// (Stale) if a file is no longer `before`. After a failure or a crash, call settle_interrupted() with the same
/// `token`.
[[nodiscard]] Result<> write_all(std::span<const FileWrite> writes, std::string_view token);

/// How many other hard links the write will leave with the old text.
[[nodiscard]] std::size_t links_split_by(const FileWrite& write);

/// Whether the write with this token was under way in `folder`, or in the one that it is a copy of.
[[nodiscard]] bool has_temporaries(std::span<const FileWrite> writes, std::string_view token, const fs::path& folder);

struct Settlement {
  bool finished = false;          ///< Else it was rolled back.
  std::vector<fs::path> foreign;  ///< Files that are neither old nor new. They were left alone.
};
/// Makes the files all new if none is still old, and otherwise all old. Removes the temporary files. May be
/// interrupted itself and called again.
[[nodiscard]] Result<Settlement> settle_interrupted(std::span<const FileWrite> writes, std::string_view token);

}  // namespace stet::workspace
