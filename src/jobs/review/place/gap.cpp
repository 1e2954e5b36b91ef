#include "jobs/review/place/gap.h"

#include <algorithm>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::review {
namespace {

struct Removal {
  std::size_t next_line = 0;  ///< The first one after it, in the new file.
  std::string text;           ///< Empty unless all of its lines were removed, and none took their place.
};

/// With the blank lines that were removed around them, which a quote cannot show.
std::string text_to_restore(const Hunk& hunk, std::size_t begin, std::size_t count) {
  using enum HunkLine::Kind;
  const auto& lines = hunk.lines;
  const auto is_removed = [&](std::size_t i) { return i < lines.size() && lines[i].kind == Removed; };
  std::size_t run_end = begin;
  while (is_removed(run_end)) ++run_end;
  std::size_t end = begin + count;
  if (end > run_end || (run_end < lines.size() && lines[run_end].kind == Added)) return "";
  while (is_removed(begin - 1) && is_blank(lines[begin - 1].text)) --begin;
  while (is_removed(end) && is_blank(lines[end].text)) ++end;
  std::string text;
  for (; begin < end; ++begin) text.append(without_ending(lines[begin].text)) += '\n';
  return text;
}

/// Of the first line that is not blank.
std::size_t first_indent(std::string_view lines) {
  const std::size_t first = lines.size() - trim_start(lines).size();
  return first - line_around(lines, first).begin;
}

std::optional<Removal> removal_of(const git::FileDiff& diff, LineRange wanted) {
  for (const Hunk& hunk : diff.hunks) {
    std::size_t old_line = hunk.old_start;
    std::size_t new_line = hunk.new_start + (hunk.new_count == 0 ? 1 : 0);
    for (std::size_t i = 0; i < hunk.lines.size(); ++i) {
      const HunkLine::Kind kind = hunk.lines[i].kind;
      if (kind != HunkLine::Kind::Added && old_line++ == wanted.first) {
        return Removal{new_line, text_to_restore(hunk, i, wanted.last - wanted.first + 1)};
      }
      if (kind != HunkLine::Kind::Removed) ++new_line;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Gap> gap_of(const ChangedFile& file, LineRange lines) {
  const auto removal = removal_of(file.diff, lines);
  if (!removal || !file.after || is_blank(*file.after)) return std::nullopt;
  const std::string_view text = *file.after;
  const auto all = git::lines_of(text);
  const std::size_t at =
      removal->next_line <= all.size() ? span_of(all[removal->next_line - 1], text).begin : text.size();
  const std::string lost = with_endings(removal->text, ending_near(text, at));
  const std::string_view before = trim_end(text.substr(0, at));
  const std::string_view after = trim_start(text.substr(at));
  const std::string_view ending = text.substr(before.size(), at - before.size());
  // Lines that lie deeper than the next one end a block, and belong with the line before them.
  const bool ends_block = after.empty() || (!before.empty() && first_indent(lost) > first_indent(text.substr(at)));
  const bool is_adjacent = !ending.empty() && ending == ending_of(ending);
  Gap gap{{ends_block ? line_around(text, before.size() - 1).begin : at, before.size()}};
  if (!after.empty() && !(ends_block && is_adjacent)) {
    const Span next = line_around(text, span_of(after, text).begin);
    gap.neighbour.end = next.begin + trim_end(next.in(text)).size();
  }
  if (lost.empty() || redact(lost) != lost) return gap;
  if (gap.neighbour.end > at) {
    gap.restored = std::string(gap.neighbour.in(text)).insert(at - gap.neighbour.begin, lost);
  } else if (is_adjacent) {
    gap.restored = std::string(gap.neighbour.in(text)).append(ending).append(without_ending(lost));
  }
  return gap;
}

}  // namespace stet::review
