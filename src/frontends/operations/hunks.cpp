#include "frontends/operations/hunks.h"

#include <algorithm>

#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"

namespace stet::operations {
namespace {

/// One side of a hunk, read line by line.
struct HunkSide {
  std::string text;
  std::vector<Span> changed;
  std::size_t read = 0;
  std::size_t passed = 0;  ///< How many of `changed` end before `read`.

  std::vector<Range> words_of_next(std::string_view line) {
    const Span span{read, read + without_ending(line).size()};
    read += line.size();
    while (passed < changed.size() && changed[passed].end <= span.begin) ++passed;
    const Utf16Map offsets(line);
    std::vector<Range> words;
    for (std::size_t i = passed; i < changed.size() && changed[i].begin < span.end; ++i) {
      const std::size_t from = offsets.to_utf16(std::max(changed[i].begin, span.begin) - span.begin).value;
      const std::size_t to = offsets.to_utf16(std::min(changed[i].end, span.end) - span.begin).value;
      if (from < to) words.push_back({from, to});
    }
    return words;
  }
};

}  // namespace

DiffHunk hunk_of(const Hunk& hunk) {
  const auto line_of = [](const HunkLine& line) { return DiffLine{line.kind, std::string(without_ending(line.text))}; };
  return {hunk.old_start, hunk.new_start, list_of(hunk.lines, line_of)};
}

DiffHunk hunk_with_words(const Hunk& hunk) {
  HunkSide removed;
  HunkSide added;
  for (const HunkLine& line : hunk.lines) {
    if (line.kind == HunkLine::Kind::Removed) removed.text += line.text;
    if (line.kind == HunkLine::Kind::Added) added.text += line.text;
  }
  if (!removed.text.empty() && !added.text.empty()) {
    const ChangeSet words = diff_words(removed.text, added.text);
    for (std::size_t i = 0; i < words.splices().size(); ++i) {
      removed.changed.push_back(words.splices()[i].span);
      added.changed.push_back(words.span_after(i));
    }
  }
  DiffHunk shown = hunk_of(hunk);
  for (std::size_t i = 0; i < hunk.lines.size(); ++i) {
    const HunkLine& line = hunk.lines[i];
    if (line.kind == HunkLine::Kind::Context) continue;
    shown.lines[i].words = (line.kind == HunkLine::Kind::Added ? added : removed).words_of_next(line.text);
  }
  return shown;
}

}  // namespace stet::operations
