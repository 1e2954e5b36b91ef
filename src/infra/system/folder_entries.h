// Makes, moves and removes the names in a folder.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/error.h"

namespace stet {

/// An empty file that only its owner may use. One that is there already is opened for writing, and left as it is.
[[nodiscard]] Result<> touch_private_file(const std::filesystem::path& path);
/// The same, but one that is there already is not even opened.
void create_private_file(const std::filesystem::path& path);
/// Only its owner may use it. True if the name was taken already.
bool create_private_folder(const std::filesystem::path& path);

/// In one step, over whatever is at `to`.
[[nodiscard]] Result<> move_file(const std::filesystem::path& from, const std::filesystem::path& to);
/// Fails if something is at `to`, on the file systems that can check that in the same step.
[[nodiscard]] Result<> move_to_free_name(const std::filesystem::path& from, const std::filesystem::path& to);

[[nodiscard]] Result<> delete_file(const std::filesystem::path& path);
/// For a file that may be missing, and does no harm if it stays.
void discard_file(const std::filesystem::path& path);
/// Gives up a file's room on the disk, and keeps its name. Follows no link.
void discard_bytes(const std::filesystem::path& path);
/// True if it is gone now.
bool remove_empty_folder(const std::filesystem::path& path);

/// As a shell expands `*`, `?` and `[…]`, in no order.
[[nodiscard]] std::vector<std::string> paths_matching(const std::filesystem::path& pattern);

}  // namespace stet
