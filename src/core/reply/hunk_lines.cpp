#include "core/reply/hunk_lines.h"

#include <algorithm>

#include "core/base/strings.h"

namespace stet::reply {
namespace {

/// "-12,7" as its start and its count.
std::optional<std::pair<std::size_t, std::size_t>> range_in_header(std::string_view word, char sign) {
  if (!word.starts_with(sign)) return std::nullopt;
  const auto parts = split(word.substr(1), ',');
  const auto start = parse_count(parts[0]);
  const auto count = parts.size() > 1 ? parse_count(parts[1]) : 1;
  if (!start || !count) return std::nullopt;
  return std::pair(*start, *count);
}

}  // namespace

HunkHeader hunk_header(std::string_view line) {
  const auto words = split(line.substr(0, 80), ' ');
  const auto before = words.size() > 1 ? range_in_header(words[1], '-') : std::nullopt;
  const auto after = words.size() > 2 ? range_in_header(words[2], '+') : std::nullopt;
  if (!before) return {};
  HunkHeader header{before->first + (before->second == 0 ? 1 : 0), {}};
  if (after) header.counts = {before->second, after->second};
  return header;
}

HunkCounts counts_of(const HunkEdit& hunk) {
  HunkCounts counts;
  for (const EditLine& line : hunk.lines) {
    counts.old_lines += line.is_added() ? 0 : 1;
    counts.new_lines += line.is_removed() ? 0 : 1;
  }
  return counts;
}

HunkEdit read_hunk_lines(Scanner& scanner, std::size_t end, std::optional<HunkCounts> counts) {
  using enum EditLine::Role;
  HunkEdit hunk;
  std::size_t empty_at_end = 0;
  for (; scanner.at < end; ++scanner.at) {
    const std::string_view line = scanner.line();
    empty_at_end = line.empty() ? empty_at_end + 1 : 0;
    if (line.starts_with("\\ No newline") && !hunk.lines.empty()) {
      if (hunk.lines.back().is_removed()) hunk.final_newline = FinalNewline::Add;
      if (hunk.lines.back().is_added()) {
        hunk.final_newline = hunk.final_newline == FinalNewline::Add ? FinalNewline::Keep : FinalNewline::Remove;
      }
      hunk.hints.at_end = true;
      continue;
    }
    const auto role = line.starts_with('+') ? Added : line.starts_with('-') ? Removed : Context;
    hunk.lines.push_back({role, std::string(line.substr(role != Context || line.starts_with(' ') ? 1 : 0))});
  }
  const HunkCounts seen = counts_of(hunk);
  if (counts && seen.old_lines - counts->old_lines == seen.new_lines - counts->new_lines) {
    empty_at_end = std::min(empty_at_end, seen.old_lines - counts->old_lines);
  }
  hunk.lines.resize(hunk.lines.size() - empty_at_end);
  // An empty line amid added ones has lost its sign, if nothing else is quoted.
  const bool only_adds =
      std::ranges::all_of(hunk.lines, [](const EditLine& line) { return line.is_added() || line.text.empty(); });
  for (std::size_t index = 1; only_adds && index + 1 < hunk.lines.size(); ++index) {
    if (hunk.lines[index - 1].is_added()) hunk.lines[index].role = Added;
  }
  return hunk;
}

std::string text_without(const HunkEdit& hunk, EditLine::Role role) {
  std::string text;
  for (const EditLine& line : hunk.lines) {
    if (line.role != role) text.append(line.text).push_back('\n');
  }
  return text;
}

}  // namespace stet::reply
