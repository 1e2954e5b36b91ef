#include "core/text/long_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/text/diff.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet {
namespace {

constexpr std::size_t kLongestWholeLine = 2000;  // More than a paragraph that is not wrapped.
constexpr std::size_t kBytesBesideChange = 60;

/// The removed or the added lines of one change, without their signs.
struct DiffSide {
  std::string text;
  std::vector<Span> changed;  ///< In order. An empty one is where the other side has more.
};

/// A word can be as long as its line, so each changed word is narrowed to the bytes that differ.
void find_changed_bytes(DiffSide& removed, DiffSide& added) {
  const ChangeSet words = diff_words(removed.text, added.text);
  for (std::size_t i = 0; i < words.splices().size(); ++i) {
    Span before = words.splices()[i].span;
    Span after = words.span_after(i);
    const auto both_left = [&] { return !before.empty() && !after.empty(); };
    while (both_left() && removed.text[before.begin] == added.text[after.begin]) ++before.begin, ++after.begin;
    while (both_left() && removed.text[before.end - 1] == added.text[after.end - 1]) --before.end, --after.end;
    removed.changed.push_back(before);
    added.changed.push_back(after);
  }
}

/// `line` and `changed` lie in `text`.
std::string abridged_line(std::string_view text, Span line, std::span<const Span> changed) {
  if (line.size() <= kLongestWholeLine) return std::string(line.in(text));
  std::string shown;
  std::size_t done = line.begin;
  const auto pass_over = [&](std::size_t end, bool is_last) {
    const bool is_first = done == line.begin && shown.empty();
    const std::size_t head = is_first && !is_last ? 0 : kBytesBesideChange;
    const std::size_t tail = is_last ? 0 : kBytesBesideChange;
    if (end - done > head + tail + kBytesBesideChange) {
      const std::size_t from = whole_clusters(text, {done + head, done + head}).end;
      const std::size_t to = whole_clusters(text, {end - tail, end - tail}).begin;
      if (from < to) {
        shown += fmt::format("{}[… {} bytes …]", Span{done, from}.in(text), to - from);
        done = to;
      }
    }
    shown += Span{done, end}.in(text);
  };
  const auto is_before = [&](Span span) { return span.end < line.begin; };
  for (auto span = std::ranges::partition_point(changed, is_before); span != changed.end() && span->begin <= line.end;
       ++span) {
    const Span inside{std::max(span->begin, line.begin), std::min(span->end, line.end)};
    pass_over(inside.begin, false);
    shown += inside.in(text);
    done = inside.end;
  }
  pass_over(line.end, true);
  return shown;
}

bool is_long_line(std::string_view line) { return line.size() > kLongestWholeLine; }

/// `lines` are removed ones, added ones and notes of a missing line end.
std::string abridged_change(std::span<const std::string_view> lines) {
  DiffSide removed;
  DiffSide added;
  std::vector<Span> places;
  for (const std::string_view line : lines) {
    std::string& text = (line.starts_with('-') ? removed : added).text;
    places.push_back({text.size(), text.size() + without_ending(line).size() - 1});
    if (!line.starts_with('\\')) text += line.substr(1);
  }
  if (std::ranges::any_of(lines, is_long_line)) find_changed_bytes(removed, added);
  std::string shown;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    const DiffSide& side = line.starts_with('-') ? removed : added;
    shown +=
        is_long_line(line) && !line.starts_with('\\')
            ? fmt::format("{}{}{}", line.front(), abridged_line(side.text, places[i], side.changed), ending_of(line))
            : std::string(line);
  }
  return shown;
}

}  // namespace

std::string with_long_lines_abridged(std::string_view diff) {
  std::string shown;
  std::vector<std::string_view> change;
  bool in_header = false;
  for (const std::string_view line : split_lines(diff)) {
    in_header = line.starts_with("diff --git ") || (in_header && !line.starts_with("@@"));
    if (!in_header && std::string_view("-+\\").contains(line.front())) {
      change.push_back(line);
      continue;
    }
    shown += abridged_change(change);
    change.clear();
    const std::size_t kept = line.starts_with(' ') ? without_ending(line).size() : 0;
    shown.append(abridged_line(line, {0, kept}, {})).append(line.substr(kept));
  }
  return shown + abridged_change(change);
}

}  // namespace stet
