#pragma once
#include <filesystem>

namespace stet {

/// Whether `folder` has a `.git`. An empty one does not count: Codex's sandbox makes those where there is none.
[[nodiscard]] inline bool is_work_tree_top(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / ".git/HEAD", ignored) ||
         std::filesystem::is_regular_file(folder / ".git", ignored);
}

}  // namespace stet
