// The diff as reviewers read it, in pieces small enough to deal out among requests.
#pragma once
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/secrets.h"
#include "jobs/review/input/change.h"

namespace stet::review {

/// A hunk, or a run of a long one's lines. All its text is masked.
struct Piece {
  std::size_t file = 0;  ///< Into Change::files.
  std::size_t hunk = 0;
  std::string heading;  ///< Names the file and what happened to it.
  std::string lines;    ///< Each with its number in the new file and its sign.
  std::size_t tokens = 0;
  std::string block_title;  ///< The function or section around it, if that adds anything.
  std::string block;
};

using Pieces = std::span<const Piece>;

[[nodiscard]] std::vector<Piece> pieces_of(const Change& change, SecretMask& mask);
/// Every piece, in order, in runs of at most `most_tokens`. Splits a file, and then a hunk, only if it fits no run.
[[nodiscard]] std::vector<Pieces> batches_of(Pieces pieces, std::size_t most_tokens);
[[nodiscard]] std::string text_of(Pieces pieces);
[[nodiscard]] std::size_t tokens_of(Pieces pieces);

/// A hunk's lines, each ending in LF, after `rewrite` has masked or redacted them as one text without signs.
[[nodiscard]] std::vector<std::string> rewritten_lines(const Hunk& hunk,
                                                       const std::function<std::string(std::string_view)>& rewrite);

}  // namespace stet::review
