// Names that a reader cannot tell from those on disk.
#pragma once
#include <filesystem>

namespace stet::workspace {

enum class Lookalike {
  Typography,  ///< Another Unicode form, a curly apostrophe, a no-break space.
  Case,
};

/// `path`, with each part that is not on disk replaced by the one entry of its folder that looks like it.
[[nodiscard]] std::filesystem::path as_spelled_on_disk(const std::filesystem::path& root,
                                                       const std::filesystem::path& path, Lookalike lookalike);

}  // namespace stet::workspace
