// The `.stetlocks` files as they were at some moment, which the disk may no longer have.
#pragma once
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "infra/workspace/file_write.h"
#include "infra/workspace/workspace.h"

namespace stet::watch {

/// By the folder that holds each.
using LockTexts = std::map<fs::path, std::string>;

[[nodiscard]] bool is_lock_file(std::string_view name);
/// Where a lock file that binds this file may lie.
[[nodiscard]] std::vector<fs::path> lock_files_over(const workspace::Workspace& workspace, const std::string& name);
void set_lock_text(LockTexts& texts, const fs::path& file, const workspace::Content& content);

/// With the lines that cannot be read left blank, so that one slip neither stops an agent nor lifts the other locks.
[[nodiscard]] LockTexts readable_locks(LockTexts texts);
/// One for each file that has such a line.
[[nodiscard]] std::vector<std::string> lock_mistakes(const workspace::Workspace& workspace, const LockTexts& texts);

}  // namespace stet::watch
