#include "jobs/review/input/pieces.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "infra/context/budget.h"
#include "jobs/review/input/enclosing.h"

namespace stet::review {
namespace {

constexpr std::size_t kPieceBytes = 1600;

std::string heading_of(const git::FileDiff& diff) {
  std::string what(name_of(diff.status));
  if (diff.old_path != diff.path) what += " from " + diff.old_path;
  if (diff.is_symlink()) what += ", a symbolic link";
  if (!diff.mode.empty() && !diff.old_mode.empty() && diff.mode != diff.old_mode) {
    what += fmt::format(", mode {} to {}", diff.old_mode, diff.mode);
  }
  return replace_all(fmt::format("File: {} ({})", diff.path, what), "\n", "\\n") + '\n';
}

void add_hunk_pieces(const Hunk& hunk, const Piece& blank, SecretMask& mask, std::vector<Piece>& pieces) {
  const auto texts = rewritten_lines(hunk, [&](std::string_view text) { return mask.mask(text); });
  pieces.push_back(blank);
  pieces.back().lines =
      fmt::format("@@ -{},{} +{},{} @@\n", hunk.old_start, hunk.old_count, hunk.new_start, hunk.new_count);
  std::size_t number = hunk.new_start;
  for (std::size_t i = 0; i < hunk.lines.size(); ++i) {
    if (pieces.back().lines.size() > kPieceBytes) pieces.push_back(blank);
    const HunkLine::Kind kind = hunk.lines[i].kind;
    const std::string label = kind == HunkLine::Kind::Removed ? "" : std::to_string(number++);
    fmt::format_to(std::back_inserter(pieces.back().lines), "{:>4} {}{}", label, git::sign_of(kind), texts[i]);
  }
}

/// As many pieces from the front as belong together and fit: a file, else a hunk, else one piece.
std::size_t unit_size(Pieces pieces, std::size_t most_tokens) {
  for (const bool whole_file : {true, false}) {
    std::size_t size = 0;
    std::size_t tokens = 0;
    while (tokens <= most_tokens && size < pieces.size() && pieces[size].file == pieces[0].file &&
           (whole_file || pieces[size].hunk == pieces[0].hunk)) {
      tokens += pieces[size++].tokens;
    }
    if (tokens <= most_tokens) return size;
  }
  return 1;
}

}  // namespace

std::vector<std::string> rewritten_lines(const Hunk& hunk,
                                         const std::function<std::string(std::string_view)>& rewrite) {
  std::string text;
  for (const HunkLine& line : hunk.lines) text.append(without_ending(line.text)) += '\n';
  text = rewrite(text);
  const auto lines = git::lines_of(text);
  return {lines.begin(), lines.end()};
}

std::vector<Piece> pieces_of(const Change& change, SecretMask& mask) {
  std::vector<Piece> pieces;
  for (std::size_t index = 0; index < change.files.size(); ++index) {
    const ChangedFile& file = change.files[index];
    if (file.withheld) continue;
    Piece blank{.file = index, .heading = heading_of(file.diff)};
    if (file.diff.hunks.empty()) pieces.push_back(blank);
    std::optional<EnclosingBlocks> blocks;
    if (file.after && file.diff.status != git::FileDiff::Status::Added) blocks.emplace(file.diff.path, *file.after);
    for (const Hunk& hunk : file.diff.hunks) {
      const std::size_t first = pieces.size();
      add_hunk_pieces(hunk, blank, mask, pieces);
      if (const auto block = blocks ? blocks->around(hunk) : std::nullopt) {
        pieces[first].block_title = mask.mask(
            fmt::format("{}:{}-{} ({})", file.diff.path, block->lines.first, block->lines.last, block->label));
        pieces[first].block = mask.mask(block->text);
      }
      ++blank.hunk;
    }
  }
  for (Piece& piece : pieces) piece.tokens = context::tokens_in(piece.heading) + context::tokens_in(piece.lines);
  return pieces;
}

std::vector<Pieces> batches_of(Pieces pieces, std::size_t most_tokens) {
  std::vector<Pieces> batches;
  std::size_t used = 0;
  while (!pieces.empty()) {
    const Pieces unit = pieces.first(unit_size(pieces, most_tokens));
    if (batches.empty() || used + tokens_of(unit) > most_tokens) {
      batches.push_back(unit);
      used = 0;
    } else {
      batches.back() = {batches.back().data(), batches.back().size() + unit.size()};
    }
    used += tokens_of(unit);
    pieces = pieces.subspan(unit.size());
  }
  return batches;
}

std::string text_of(Pieces pieces) {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i == 0 || pieces[i].file != pieces[i - 1].file) text.append(i == 0 ? "" : "\n").append(pieces[i].heading);
    text += pieces[i].lines;
  }
  return text;
}

std::size_t tokens_of(Pieces pieces) {
  std::size_t tokens = 0;
  for (const Piece& piece : pieces) tokens += piece.tokens;
  return tokens;
}

}  // namespace stet::review
