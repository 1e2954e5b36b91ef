// Later wins: defaults, the user's config.yaml, the workspace's stet.yaml, `--config`, the environment, flags.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "infra/config/config.h"

namespace stet::config {

inline constexpr std::string_view kWorkspaceFile = "stet.yaml";
inline constexpr std::string_view kUserFile = "config.yaml";

struct Loaded {
  Config config;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> files;  ///< Those that were read.
  /// By provider and key: why its value could not be expanded. A later file may set the key again.
  std::map<std::string, std::map<std::string, std::string>> unexpanded;
};

/// A mistake (Config) names its file and line. With no files, this costs four failed look-ups.
[[nodiscard]] Result<Loaded> load(const Sources& sources);

/// Everything that load() or a prompt may be read from, whether or not it exists.
[[nodiscard]] std::vector<std::filesystem::path> own_paths(const Sources& sources);

/// What `config` was loaded from, with `workspace_text` in place of the workspace's stet.yaml.
[[nodiscard]] Result<Loaded> reload_with_workspace_text(const Config& config, std::string workspace_text);

}  // namespace stet::config
