#include "infra/workspace/project_keys.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/base/strings.h"
#include "infra/store/store.h"
#include "infra/system/work_tree.h"
#include "infra/workspace/project_register.h"
#include "infra/workspace/workspace.h"

namespace stet::workspace {
namespace {

void add_folders_around(std::set<fs::path>& folders, fs::path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) folders.insert(folder);
}

void add_entries(std::set<fs::path>& folders, const fs::path& parent) {
  for (fs::path& entry : first_entries_of(parent)) folders.insert(std::move(entry));
}

/// Where a former project may lie in a work tree. The wide search is made only once, when the tree is new.
Result<std::set<fs::path>> possible_parts(const ProjectRegister& projects, const Registration& project,
                                          const fs::path& root) {
  std::set<fs::path> folders;
  for (const std::string& part : project.parts) folders.insert(root / part);
  std::error_code ignored;
  add_folders_around(folders, fs::current_path(ignored));
  if (!project.has_git) {
    add_entries(folders, root);
    for (const Registration& other : STET_TRY(projects.all())) folders.insert(other.path);
  }
  std::erase_if(folders, [&](const fs::path& folder) { return folder == root || !is_within(folder, root); });
  return folders;
}

Result<std::vector<ProjectScope>> parts_of(const ProjectRegister& projects, const Registration& project,
                                           const fs::path& root) {
  const bool has_git = is_work_tree_top(root);
  std::vector<ProjectScope> parts;
  std::vector<std::string> names;
  for (const fs::path& folder : has_git ? STET_TRY(possible_parts(projects, project, root)) : std::set<fs::path>()) {
    const std::string name = folder.lexically_relative(root);
    const auto known = STET_TRY(projects.find(folder));
    // After a move to another file system, a part has a new identity too.
    const bool was_part = std::ranges::find(project.parts, name) != project.parts.end() && identity_of(folder);
    if (!(known ? known->stood_alone : was_part) || Workspace::root_around(folder) != root) continue;
    parts.push_back({STET_TRY(projects.enter(folder, true)).key, name});
    names.push_back(name);
  }
  if (has_git != project.has_git || names != project.parts) {
    STET_TRY(projects.set_parts(project, has_git, std::move(names)));
  }
  return parts;
}

/// The folder of the repository that `git worktree add` made `root` from. It is read from git's files, to spare a
/// process.
std::optional<fs::path> main_work_tree_of(const fs::path& root) {
  constexpr std::string_view kLink = "gitdir:";
  const auto link = read_bytes(root / ".git");
  if (!link || !link->starts_with(kLink)) return std::nullopt;
  const fs::path own = root / trim(std::string_view(*link).substr(kLink.size()));
  const auto common = read_bytes(own / "commondir");
  if (!common) return std::nullopt;
  const fs::path repository = real_path(own / trim(*common));
  return repository.filename() == ".git" ? repository.parent_path() : repository;
}

Result<std::vector<ProjectScope>> scopes_of(store::Store& store, const fs::path& root, bool with_parts) {
  // A server on a read-only disk can still use shared records.
  const auto state_folder = store.folder();
  if (!state_folder) return std::vector<ProjectScope>{{root, {}}};
  if (!identity_of(root)) return std::vector<ProjectScope>{{root.native() + "#gone", {}}};
  const ProjectRegister projects(*state_folder);
  const Registration project = STET_TRY(projects.enter(root, Workspace::root_around(root) == root));
  std::vector<ProjectScope> scopes{{project.key, {}}};
  if (with_parts) std::ranges::move(STET_TRY(parts_of(projects, project, root)), std::back_inserter(scopes));
  return scopes;
}

}  // namespace

Result<std::string> project_key(store::Store& store, const fs::path& root) {
  return STET_TRY(scopes_of(store, root, false)).front().key;
}

Result<std::vector<ProjectScope>> own_scopes(store::Store& store, const fs::path& root) {
  return scopes_of(store, root, true);
}

Result<std::vector<ProjectScope>> shared_scopes(store::Store& store, const fs::path& root) {
  std::vector<ProjectScope> scopes;
  if (const auto main = main_work_tree_of(root)) scopes = STET_TRY(own_scopes(store, *main));
  std::ranges::move(STET_TRY(own_scopes(store, root)), std::back_inserter(scopes));
  return scopes;
}

Result<std::vector<std::string>> keys_around(store::Store& store, const fs::path& root) {
  std::vector<std::string> keys;
  for (ProjectScope& scope : STET_TRY(own_scopes(store, root))) keys.push_back(std::move(scope.key));
  const ProjectRegister projects(STET_TRY(store.folder()));
  for (fs::path folder = root.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (auto project = STET_TRY(projects.find(folder))) keys.push_back(std::move(project->key));
  }
  return keys;
}

Result<> register_former_root(store::Store& store, const fs::path& root) {
  STET_TRY(ProjectRegister(STET_TRY(store.folder())).enter(root, true));
  return {};
}

Result<std::optional<fs::path>> find_project(store::Store& store, const std::string& key, const fs::path& near) {
  for (const Registration& project : STET_TRY(ProjectRegister(STET_TRY(store.folder())).all())) {
    if (project.key != key || project.superseded) continue;
    if (has_identity(project.path, project.identity)) return fs::path(project.path);
    std::set<fs::path> folders;
    add_folders_around(folders, near);
    add_entries(folders, near);
    add_entries(folders, fs::path(project.path).parent_path());
    for (const fs::path& folder : folders) {
      if (has_identity(folder, project.identity)) return folder;
    }
  }
  return std::nullopt;
}

}  // namespace stet::workspace
