// The one place that decides what a project's history and records are kept under. A key follows the project's folder
// when that is moved, and no other folder ever gets it.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "infra/system/files.h"

namespace stet::store {
class Store;
}

namespace stet::workspace {

struct ProjectScope {
  std::string key;
  fs::path folder;  ///< From the root. The names in the scope's records start here. Empty for the root itself.
};

/// For what belongs to this one work tree, such as a preview or an index.
[[nodiscard]] Result<std::string> project_key(store::Store& store, const fs::path& root);

/// For the undo history: project_key(), and then the subfolders that were projects before a `git init` above them.
[[nodiscard]] Result<std::vector<ProjectScope>> own_scopes(store::Store& store, const fs::path& root);

/// For what all work trees of a repository share, such as mutes and reviews. Write to the first, and read them all.
[[nodiscard]] Result<std::vector<ProjectScope>> shared_scopes(store::Store& store, const fs::path& root);

/// The keys of own_scopes(), and of the known projects whose folders hold `root`.
[[nodiscard]] Result<std::vector<std::string>> keys_around(store::Store& store, const fs::path& root);

/// Ties what format 1 kept under this path to the folder that is there now.
[[nodiscard]] Result<> register_former_root(store::Store& store, const fs::path& root);

/// Where the project with this key is now. It is looked for where it was last seen, beside that, and around `near`.
[[nodiscard]] Result<std::optional<fs::path>> find_project(store::Store& store, const std::string& key,
                                                           const fs::path& near);

}  // namespace stet::workspace
