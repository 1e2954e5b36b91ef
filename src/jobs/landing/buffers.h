// Files as the web editor holds them. Its text has only LF line ends; the file keeps its own, and its encoding.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/text/change_set.h"
#include "core/text/snapshot.h"
#include "jobs/services.h"

namespace stet::landing {

/// The files that a client may see: those of list_files(), less dotfiles.
[[nodiscard]] Result<std::vector<std::string>> visible_files(const Services& services);
/// The canonical name of a path that is among them, or would be once created. Any other is NotFound.
[[nodiscard]] Result<std::string> visible_name(const Services& services, std::string_view path);
[[nodiscard]] Result<Snapshot> read_visible(const Services& services, std::string_view path);
/// Refused if the name is taken.
[[nodiscard]] Result<Snapshot> create_visible(const Services& services, std::string_view path, const std::string& text);

[[nodiscard]] std::string buffer_text(std::string_view file_text);

struct Buffer {
  std::string path;
  std::string text;
  std::string revision;             ///< Of the file when the buffer last agreed with it.
  std::optional<std::string> base;  ///< The buffer's text then. Needed only to merge.
};

struct SavedBuffer {
  std::string revision;
  ChangeSet incoming;  ///< What others had changed, over Buffer::text.
  std::vector<std::string> notices;
};

/// Writes only what differs. If the file has moved on, merges the two; fails (Stale) without `base`, and (NeedsUser)
/// if both changed the same words.
[[nodiscard]] Result<SavedBuffer> save_buffer(const Services& services, const Buffer& buffer);

}  // namespace stet::landing
