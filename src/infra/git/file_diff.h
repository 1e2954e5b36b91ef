// A unified diff as data. Pure: no process and no file is touched. Lines are git's: only LF ends one.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enums.h"
#include "core/base/error.h"
#include "core/text/hunks.h"
#include "core/text/span.h"

namespace stet::git {

struct FileDiff {
  enum class Status { Modified, Added, Deleted, Renamed, Copied };
  BOOST_DESCRIBE_NESTED_ENUM(Status, Modified, Added, Deleted, Renamed, Copied)
  Status status = Status::Modified;
  std::string path;      ///< After the change; for a deleted file, before it.
  std::string old_path;  ///< Differs from `path` only for a rename or a copy.
  std::string old_mode;  ///< "100644"; empty where the diff does not say.
  std::string mode;
  std::string old_blob;  ///< Object ids; empty where the diff gives none, or the side does not exist.
  std::string blob;
  bool binary = false;
  bool unreadable = false;  ///< Too large, or not to be opened: it may well be text.
  std::vector<Hunk> hunks;

  [[nodiscard]] bool is_submodule() const { return mode == "160000" || (mode.empty() && old_mode == "160000"); }
  [[nodiscard]] bool is_symlink() const { return mode == "120000" || (mode.empty() && old_mode == "120000"); }
};

/// A space, '+' or '-'.
[[nodiscard]] char sign_of(HunkLine::Kind kind);

/// Reads git's format and plain `diff -u`, and skips the text around them, such as a commit message.
/// Fails (Usage) on a hunk that is cut short, naming its line.
[[nodiscard]] Result<std::vector<FileDiff>> parse_diff(std::string_view text);
/// In git's format; parse_diff() reads it back.
[[nodiscard]] std::string write_diff(const FileDiff& file);

/// Each line with its LF.
[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);

// The file on the other side of the hunks. Nothing if `text` is not what they show, line endings aside.
[[nodiscard]] std::optional<std::string> text_after(const FileDiff& file, std::string_view before);
[[nodiscard]] std::optional<std::string> text_before(const FileDiff& file, std::string_view after);

/// The runs of added lines, in the new file's numbers.
[[nodiscard]] std::vector<LineRange> added_lines(const FileDiff& file);

}  // namespace stet::git
