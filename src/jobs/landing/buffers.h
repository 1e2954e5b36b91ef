// Files as the web editor holds them. Its text has only LF line ends; the file keeps its own, and its encoding.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/text/merge.h"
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
  bool may_conflict = false;        ///< Then the rest is written, and the file keeps its side of each conflict.
};

/// The text that a buffer had at `revision`, which the file must still be at (Stale).
[[nodiscard]] Result<std::string> buffer_at(const Services& services, std::string_view path, std::string_view revision);

struct SavedBuffer {
  std::string revision;
  Merge merge;  ///< What others had changed, over Buffer::text.
  std::vector<std::string> notices;
};

/// Writes only what differs. If the file has moved on, merges the two; fails (Stale) without `base`, and (NeedsUser)
/// if both changed the same words.
[[nodiscard]] Result<SavedBuffer> save_buffer(const Services& services, const Buffer& buffer);

// A client whose answer was lost cannot tell its own save from another's typing. So each one's last answer is kept.
void keep_receipt(const Services& services, const std::string& writer, std::size_t serial, json::value answer);
[[nodiscard]] std::optional<json::value> receipt_for(const Services& services, std::string_view writer,
                                                     std::size_t serial);

}  // namespace stet::landing
