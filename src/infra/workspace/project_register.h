// Which folder holds which project. The state folder has one small file for each, named after the folder's identity,
// so that looking a project up costs one read and opens no database.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/shape.h"
#include "infra/system/descriptor.h"
#include "infra/system/files.h"
#include "infra/system/folder_identity.h"

namespace stet::workspace {

struct Registration {
  std::string identity;
  /// The path where the project was first seen, which is what format 1 keyed everything by, and what other machines
  /// with that path use. Where an earlier project has that key, a random ending is added.
  std::string key;
  std::string path;  ///< Where it was last seen.
  std::int64_t born_ns = 0;
  std::int64_t device = 0;
  bool stood_alone = false;        ///< It was no subfolder of a git work tree.
  bool has_git = false;            ///< When `parts` were last looked for.
  bool superseded = false;         ///< The folder was gone, and another was taken for it.
  std::vector<std::string> parts;  ///< Subfolders that were projects before this work tree came to hold them.
  bool operator==(const Registration&) const = default;
};
BOOST_DESCRIBE_STRUCT(Registration, (), (identity, key, path, born_ns, device, stood_alone, has_git, superseded, parts))

class ProjectRegister {
 public:
  explicit ProjectRegister(fs::path state_folder) : state_folder_(std::move(state_folder)) {}

  /// Changes nothing, so `path` may be out of date.
  [[nodiscard]] Result<std::optional<Registration>> find(const fs::path& folder) const;
  /// Registers the folder if it is new, and notes its path if it has moved.
  [[nodiscard]] Result<Registration> enter(const fs::path& folder, bool stands_alone) const;
  [[nodiscard]] Result<> set_parts(const Registration& project, bool has_git, std::vector<std::string> parts) const;
  [[nodiscard]] Result<std::vector<Registration>> all() const;

 private:
  [[nodiscard]] Result<Descriptor> lock() const;
  [[nodiscard]] Result<std::optional<Registration>> read(const std::string& identity) const;
  [[nodiscard]] Result<> write(const Registration& project) const;
  [[nodiscard]] Result<FolderIdentity> distinct_identity(const fs::path& folder) const;
  [[nodiscard]] Result<Registration> add(const fs::path& folder, bool stands_alone) const;
  [[nodiscard]] Result<> take_key_back(Registration& project) const;

  fs::path state_folder_;
};

/// The first entries of a folder, in no order. None if it cannot be read.
[[nodiscard]] std::vector<fs::path> first_entries_of(const fs::path& folder);

}  // namespace stet::workspace
