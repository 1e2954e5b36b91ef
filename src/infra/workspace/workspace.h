// The user's files, as Snapshots. Writing goes through jobs/landing.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/text/snapshot.h"

namespace stet::workspace {

/// Immutable, so safe to share between threads.
class Workspace {
 public:
  /// `root` must be a folder. `own_paths` are Stet's config and state, which a reply may never touch.
  /// `encoding` is what `--encoding` says, if anything.
  [[nodiscard]] static Result<Workspace> open(const std::filesystem::path& root,
                                              const std::vector<std::filesystem::path>& own_paths = {},
                                              std::string_view encoding = {});
  /// The git work tree around `folder`, or else `folder`.
  [[nodiscard]] static std::filesystem::path root_around(const std::filesystem::path& folder);

  /// Absolute, with symlinks resolved.
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] const std::optional<Encoding>& named_encoding() const { return named_encoding_; }

  /// The canonical name of a path from a model, a client or a config: relative to the root, with symlinks resolved,
  /// and in the Unicode form that the disk has. Refuses one that leaves the root or enters `.git` or Stet's own files.
  [[nodiscard]] Result<std::string> confine(std::string_view path) const;
  /// The canonical name of a path that the user typed, which is relative to the current folder and may lead anywhere.
  [[nodiscard]] std::string name_of_typed(std::string_view path) const;
  [[nodiscard]] std::filesystem::path path_of(std::string_view name) const { return root_ / name; }

  /// Confines the path, then reads it. A missing file is a NotFound error that suggests a similar name.
  [[nodiscard]] Result<Snapshot> read(std::string_view path) const;
  /// As read(), for a path that the user typed.
  [[nodiscard]] Result<Snapshot> read_typed(std::string_view path) const;
  /// Reads by a name from confine() or name_of_typed(). A missing file gives a Snapshot that does not exist.
  [[nodiscard]] Result<Snapshot> snapshot(const std::string& name) const;
  /// The file as it is now, under the `--encoding` that it was read with, even if that was in an earlier command.
  [[nodiscard]] Result<Snapshot> read_again(const Snapshot& earlier) const;
  /// What `--encoding` or else the files around it say of a file that has these bytes.
  [[nodiscard]] std::optional<Encoding> encoding_for(const std::string& name, std::string_view bytes) const;

 private:
  Workspace() = default;
  [[nodiscard]] Result<Snapshot> read_existing(const std::string& name) const;

  std::filesystem::path root_;
  std::vector<std::filesystem::path> own_paths_;
  std::optional<Encoding> named_encoding_;
};

}  // namespace stet::workspace
