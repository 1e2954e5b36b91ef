// How a project is recognised after a move to another file system, which changes every inode: by a few of its files,
// with their sizes and the nanosecond of their last change. `mv` keeps those, and `cp -r` or a new checkout does not.
#pragma once
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "infra/system/files.h"

namespace stet::workspace {

/// The landmarks of one project. They are a hint, so a failure to read or keep them is not reported.
class Landmarks {
 public:
  Landmarks(const fs::path& state_folder, std::string_view project_key);

  /// Adds those of `paths` that were last changed in `root` itself, rather than brought from a template.
  void note(const fs::path& root, std::span<const fs::path> paths) const;
  /// The time of the latest landmark that `folder` has, or 0 if it has none.
  [[nodiscard]] std::int64_t latest_in(const fs::path& folder) const;

 private:
  fs::path file_;
};

}  // namespace stet::workspace
