// Plain file access, with errors that name the path and the way out. Users' files go through Workspace instead.
#pragma once
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/limits.h"

namespace stet {
namespace fs = std::filesystem;

/// Fails with NotFound, Limit or Io. Reads pipes too.
[[nodiscard]] Result<std::string> read_bytes(const fs::path& path, std::size_t most_bytes = limits::kFileBytes);
/// Decoded from any of Stet's encodings. "-" is standard input.
[[nodiscard]] Result<std::string> read_text(const fs::path& path, std::size_t most_bytes = limits::kFileBytes);

/// Absolute, with every symlink followed, even one that leads to nothing yet. The path need not exist.
[[nodiscard]] fs::path real_path(const fs::path& path);

/// Whether `path` is `folder` or lies below it, by their names alone.
[[nodiscard]] bool is_within(const fs::path& path, const fs::path& folder);
/// A file that is one, as a container's single mounted file is, cannot be renamed over.
[[nodiscard]] bool is_mount_point(const fs::path& path);

/// Extended attributes by name. An ACL is one.
using Attributes = std::map<std::string, std::string>;
/// Those that can be read.
[[nodiscard]] Attributes attributes_of(const fs::path& path);

struct FileMode {
  unsigned bits = 0;
  unsigned owner = -1U;  ///< The defaults leave these as a new file gets them.
  unsigned group = -1U;
  std::optional<Attributes> attributes;
};

/// A cache may skip the sync, if its reader can tell a torn file from a whole one.
enum class Sync { Yes, No };

/// The first half of the one way to write a file: creates `temporary`, which must not exist.
[[nodiscard]] Result<> write_temporary(const fs::path& temporary, std::string_view bytes,
                                       const std::optional<FileMode>& mode, Sync sync = Sync::Yes);
/// For a file that cannot be replaced. An interruption leaves old and new bytes mixed.
[[nodiscard]] Result<> overwrite_in_place(const fs::path& path, std::string_view bytes);
[[nodiscard]] Result<> sync_folder(const fs::path& folder);
/// Both halves, for a file that needs no undo, such as a report. Makes missing folders.
[[nodiscard]] Result<> replace_file(const fs::path& path, std::string_view bytes,
                                    const std::optional<FileMode>& mode = {}, Sync sync = Sync::Yes);
/// The same for bytes that lie in several places, which spares joining them.
[[nodiscard]] Result<> replace_file(const fs::path& path, std::span<const std::string_view> parts,
                                    const std::optional<FileMode>& mode, Sync sync);

/// The error for a failed system call, as in `system_failure("read", path, errno)`.
[[nodiscard]] std::unexpected<Error> system_failure(std::string_view verb, const fs::path& path, int error_number);

}  // namespace stet
