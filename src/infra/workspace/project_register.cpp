#include "infra/workspace/project_register.h"

#include <algorithm>
#include <string_view>

#include "core/base/codec.h"
#include "core/base/hash.h"
#include "infra/store/stored_json.h"
#include "infra/system/environment.h"
#include "infra/system/file_locks.h"
#include "infra/system/file_status.h"
#include "infra/workspace/landmarks.h"

namespace stet::workspace {
namespace {

constexpr std::string_view kRegistrationPrefix = "project-";

std::string unique_key(const std::string& path) { return path + '#' + random_hex(12); }

bool is_in_place(const Registration& project) { return has_identity(project.path, project.identity); }

/// The project that `folder` is, though under another identity. While a project's own folder is in place, no other
/// qualifies; nor does one on the same file system, since a move there would have kept the identity.
std::optional<Registration> predecessor_of(const fs::path& folder, const FolderIdentity& identity,
                                           const std::vector<Registration>& known, const fs::path& state_folder) {
  std::optional<Registration> best;
  std::int64_t best_landmark = 0;
  for (const Registration& project : known) {
    if (project.superseded) continue;
    if (project.path == folder && project.born_ns == identity.born_ns && may_be_renumbered(folder)) return project;
    if (project.device == identity.device) continue;
    const std::int64_t landmark = Landmarks(state_folder, project.key).latest_in(folder);
    if (landmark <= best_landmark || is_in_place(project)) continue;
    best = project;
    best_landmark = landmark;
  }
  return best;
}

}  // namespace

std::vector<fs::path> first_entries_of(const fs::path& folder) {
  constexpr std::size_t kMostEntries = 1000;
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end && paths.size() < kMostEntries;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

Result<Descriptor> ProjectRegister::lock() const { return lock_state_file(state_folder_ / "projects.lock"); }

Result<std::optional<Registration>> ProjectRegister::read(const std::string& identity) const {
  const auto bytes = read_bytes(state_folder_ / (std::string(kRegistrationPrefix) + identity));
  if (!bytes && bytes.error().kind != ErrorKind::NotFound) return std::unexpected(bytes.error());
  const auto stored = store::parse_stored_json(bytes.value_or(""));
  if (!stored) return std::nullopt;
  return from_json_leniently<Registration>(*stored);
}

Result<> ProjectRegister::write(const Registration& project) const {
  const fs::path file = state_folder_ / (std::string(kRegistrationPrefix) + project.identity);
  const std::string bytes = store::write_stored_json(to_json(project));
  const FileMode mode{.bits = 0600};
  // A new file that is only half there reads as none.
  return permits(file, FileUse::Find) ? replace_file(file, bytes, mode) : write_temporary(file, bytes, mode);
}

Result<std::vector<Registration>> ProjectRegister::all() const {
  std::vector<Registration> projects;
  std::error_code error;
  for (fs::directory_iterator entry(state_folder_, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kRegistrationPrefix)) continue;
    if (auto project = STET_TRY(read(name.substr(kRegistrationPrefix.size())))) projects.push_back(std::move(*project));
  }
  if (error) return system_failure("read", state_folder_, error.value());
  return projects;
}

/// A file system's snapshot is a copy that has the inode and the birth time of its original.
Result<FolderIdentity> ProjectRegister::distinct_identity(const fs::path& folder) const {
  auto identity = identity_of(folder);
  if (!identity) return system_failure("open the folder", folder, ENOENT);
  const auto project = STET_TRY(read(identity->name));
  if (!project || project->path == folder) return *identity;
  const auto original = identity_of(project->path);
  if (original && original->name == identity->name && original->device != identity->device) {
    identity->name += '-' + hash_hex(folder.native());
  }
  return *identity;
}

Result<std::optional<Registration>> ProjectRegister::find(const fs::path& folder) const {
  const auto identity = identity_of(folder);
  if (!identity) return std::nullopt;
  auto project = STET_TRY(read(identity->name));
  if (!project || project->path == folder) return project;
  return read(STET_TRY(distinct_identity(folder)).name);
}

Result<Registration> ProjectRegister::enter(const fs::path& folder, bool stands_alone) const {
  // A folder that is mounted in two places is in place at either.
  auto project = STET_TRY(find(folder));
  if (project && !project->superseded && (project->path == folder || is_in_place(*project))) return *project;

  const Descriptor locked = STET_TRY(lock());
  pin_identity(folder);
  project = STET_TRY(find(folder));
  if (!project) return add(folder, stands_alone);
  if (project->superseded) STET_TRY(take_key_back(*project));
  project->path = folder;
  project->stood_alone |= stands_alone;
  STET_TRY(write(*project));
  return *project;
}

Result<Registration> ProjectRegister::add(const fs::path& folder, bool stands_alone) const {
  const FolderIdentity identity = STET_TRY(distinct_identity(folder));
  const std::vector<Registration> known = STET_TRY(all());
  const bool path_is_taken = std::ranges::find(known, folder.native(), &Registration::key) != known.end();
  Registration project{.identity = identity.name,
                       .key = path_is_taken ? unique_key(folder) : folder.native(),
                       .path = folder,
                       .born_ns = identity.born_ns,
                       .device = identity.device,
                       .stood_alone = stands_alone};
  auto predecessor = predecessor_of(folder, identity, known, state_folder_);
  if (predecessor) {
    project.key = predecessor->key;
    project.parts = predecessor->parts;
    project.stood_alone |= predecessor->stood_alone;
  }
  STET_TRY(write(project));
  if (predecessor) {
    predecessor->superseded = true;
    STET_TRY(write(*predecessor));
  } else {
    Landmarks(state_folder_, project.key).note(folder, first_entries_of(folder));
  }
  return project;
}

/// The folder has turned up again, so the one that was taken for it is a copy.
Result<> ProjectRegister::take_key_back(Registration& project) const {
  for (Registration& copy : STET_TRY(all())) {
    if (copy.key != project.key || copy.superseded) continue;
    copy.key = unique_key(copy.path);
    STET_TRY(write(copy));
  }
  project.superseded = false;
  return {};
}

Result<> ProjectRegister::set_parts(const Registration& project, bool has_git, std::vector<std::string> parts) const {
  const Descriptor locked = STET_TRY(lock());
  Registration latest = STET_TRY(read(project.identity)).value_or(project);
  latest.has_git = has_git;
  latest.parts = std::move(parts);
  return write(latest);
}

}  // namespace stet::workspace
