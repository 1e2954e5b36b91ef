#include "infra/workspace/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "core/base/strings.h"
#include "core/text/encoding.h"
#include "infra/system/declared_encoding.h"
#include "infra/system/file_status.h"
#include "infra/system/files.h"
#include "infra/system/work_tree.h"
#include "infra/workspace/lookalikes.h"

namespace stet::workspace {
namespace {

/// File systems that ignore case, or trailing dots and spaces, have other spellings for it.
bool is_git_folder(const fs::path& part) {
  const std::string_view name = part.native();
  return equals_ignoring_case(name.substr(0, name.find_last_not_of(". ") + 1), ".git");
}

std::string hint_for_missing(const fs::path& path) {
  std::vector<std::string> neighbours;
  std::error_code error;
  for (fs::directory_iterator entry(path.parent_path(), error), end; !error && entry != end; entry.increment(error)) {
    neighbours.push_back(entry->path().filename().string());
  }
  const auto nearest = nearest_names(path.filename().native(), neighbours);
  return nearest.empty() ? "Check the path." : fmt::format("Did you mean {}?", nearest.front());
}

}  // namespace

Result<Workspace> Workspace::open(const fs::path& root, const std::vector<fs::path>& own_paths,
                                  std::string_view encoding) {
  Workspace workspace;
  std::error_code error;
  workspace.root_ = fs::canonical(root, error);
  if (error) return system_failure("open the folder", root, error.value());
  if (!fs::is_directory(workspace.root_, error)) {
    return fail(ErrorKind::Usage, fmt::format("{} is not a folder", root.string()), "Name the folder to work in.");
  }
  for (const fs::path& own : own_paths) workspace.own_paths_.push_back(real_path(workspace.root_ / own));
  workspace.named_encoding_ = encoding_named(encoding, Encoding::Basis::Named);
  if (!encoding.empty() && !workspace.named_encoding_) {
    return fail(ErrorKind::Usage,
                fmt::format("--encoding names \"{}\", which is no known encoding", shortened(encoding, 40)),
                "Give one such as windows-1251, shift_jis or utf-16le. `iconv -l` lists them all.");
  }
  return workspace;
}

fs::path Workspace::root_around(const fs::path& folder) {
  for (fs::path around = real_path(folder); around.has_relative_path(); around = around.parent_path()) {
    if (is_work_tree_top(around)) return around;
  }
  return folder;
}

Result<std::string> Workspace::confine(std::string_view path) const {
  const auto refuse = [&](std::string_view why) {
    return fail(ErrorKind::Refused, fmt::format("the path {} {}", shortened(path, 200), why),
                "Name a file of the project, by its path from the root.");
  };
  if (path.empty() || path.contains('\0') || path.size() >= PATH_MAX) return refuse("is not a valid name");
  const fs::path real = real_path(root_ / as_spelled_on_disk(root_, path, Lookalike::Typography));
  if (!is_within(real, root_)) return refuse("leads outside the root");
  if (real == root_) return refuse("is the root itself");
  std::error_code error;
  if (!fs::exists(fs::status(real, error)) && error == std::errc::not_a_directory)
    return refuse("leads through a file");
  const fs::path name = real.lexically_relative(root_);
  if (std::any_of(name.begin(), name.end(), is_git_folder)) return refuse("enters .git");
  for (const fs::path& own : own_paths_) {
    // A state folder that holds the whole workspace would otherwise lock all of it.
    const bool is_own =
        is_within(root_, own) ? real.parent_path() == own && name.native().contains(".db") : is_within(real, own);
    if (is_own) return refuse("is part of Stet's own config or state");
  }
  return name.string();
}

std::string Workspace::name_of_typed(std::string_view path) const {
  const fs::path real = real_path(path);
  return (is_within(real, root_) ? real.lexically_relative(root_) : real).string();
}

Result<Snapshot> Workspace::read(std::string_view path) const { return read_existing(STET_TRY(confine(path))); }

Result<Snapshot> Workspace::read_typed(std::string_view path) const {
  // Standard input and a shell's <(...) have no real path.
  if (std::error_code ignored; path == "-" || fs::is_fifo(path, ignored)) {
    auto piped = snapshot_of(path == "-" ? "standard input" : std::string(path),
                             STET_TRY(read_bytes(path == "-" ? "/dev/stdin" : path)), named_encoding_);
    if (piped) piped->name = path;
    return piped;
  }
  return read_existing(name_of_typed(path));
}

Result<Snapshot> Workspace::read_existing(const std::string& name) const {
  Snapshot file = STET_TRY(snapshot(name));
  if (!file.exists) {
    return fail(ErrorKind::NotFound, fmt::format("{} does not exist", name), hint_for_missing(path_of(name)));
  }
  return file;
}

Result<Snapshot> Workspace::snapshot(const std::string& name) const {
  const fs::path path = path_of(name);
  const auto status = status_of(path);
  if (!status) {
    if (status.error() == ENOENT) return snapshot_of(name, std::nullopt, encoding_for(name, ""));
    return system_failure("read", name, status.error());
  }
  if (!is_regular_mode(status->mode)) {
    return fail(ErrorKind::Usage,
                fmt::format("{} is {}", name, is_folder_mode(status->mode) ? "a folder" : "not a regular file"),
                "Name a text file.");
  }
  std::string bytes = STET_TRY(read_bytes(path));
  const auto declared = encoding_for(name, bytes);
  return snapshot_of(name, std::move(bytes), declared);
}

Result<Snapshot> Workspace::read_again(const Snapshot& earlier) const {
  if (named_encoding_ || earlier.storage.named_encoding().empty()) return snapshot(earlier.name);
  Workspace as_then = *this;
  as_then.named_encoding_ = earlier.storage.encoding;
  return as_then.snapshot(earlier.name);
}

std::optional<Encoding> Workspace::encoding_for(const std::string& name, std::string_view bytes) const {
  // Stet reads its own files with no regard to either, and must write them so.
  const fs::path path = path_of(name);
  if (path.filename() == ".stetlocks" || path.filename() == "stet.yaml") return std::nullopt;
  return named_encoding_ ? named_encoding_ : declared_encoding(path, bytes);
}

}  // namespace stet::workspace
