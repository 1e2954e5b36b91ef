// Which files a workspace has.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "infra/workspace/workspace.h"

namespace stet::workspace {

/// The sorted names of the regular files under `folder`, a canonical name or empty for the root. Honours .gitignore
/// with or without git. Leaves out symlinks, `.git`, `node_modules`, Stet's own files and those that may hold secrets.
/// Binary files are listed.
[[nodiscard]] Result<std::vector<std::string>> list_files(const Workspace& workspace, std::string_view folder = {});

struct UnignoredFile {
  std::string name;
  std::string blob;  ///< Its object in git's index. Empty if it has none.
};
/// Which of the repositories inside a repository count as part of it.
enum class Nested { All, Submodules };
/// The files and symlinks that are not ignored, secret ones too, in no order. They may no longer exist. `within` are
/// canonical names of files and folders; with none, it is the whole workspace.
[[nodiscard]] std::vector<UnignoredFile> list_unignored(const Workspace& workspace, Nested nested,
                                                        std::span<const std::string> within = {});

/// Whether list_files() has a file of this canonical name, or would have once it is made.
[[nodiscard]] bool would_list(const Workspace& workspace, const std::string& name);

/// Whether its name alone keeps a file out of list_files().
[[nodiscard]] bool is_never_listed(std::string_view name);

/// Whether the name alone says so: `.env` files, private keys, `credentials.json`, `.npmrc` and the like.
[[nodiscard]] bool may_hold_secrets(std::string_view name);

}  // namespace stet::workspace
