#include "core/patch/placing/readings.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_set>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/code_fence.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

std::optional<PairEdit> without_numbers(PairEdit pair, std::string_view separator) {
  std::vector<std::string_view> old_lines = split(pair.old_text, '\n');
  std::size_t last = 0;
  for (std::string_view& line : old_lines) {
    if (line.empty()) continue;
    const auto numbered = numbered_line(line, separator);
    if (!numbered || numbered->number <= last) return std::nullopt;
    if (last == 0) pair.hints.start_line = numbered->number;
    last = numbered->number;
    line = numbered->text;
  }
  if (last == 0) return std::nullopt;
  pair.hints.starts_line = true;
  // Some new lines may lack numbers. But if the shared ones do, what looks like a number is text, as in `404: "Gone"`.
  std::vector<std::string_view> new_lines = split(pair.new_text, '\n');
  const std::unordered_set<std::string_view> known(old_lines.begin(), old_lines.end());
  const bool is_plain =
      std::ranges::any_of(new_lines, [&](std::string_view line) { return !is_blank(line) && known.contains(line); });
  // Where the file's own lines start with an id, a new line has a line number only if it has both.
  const auto has_id = [&](std::string_view line) { return numbered_line(line, separator).has_value(); };
  const bool rows_have_ids = std::ranges::all_of(old_lines, [&](auto line) { return is_blank(line) || has_id(line); });
  for (std::string_view& line : new_lines) {
    const auto numbered = is_plain ? std::nullopt : numbered_line(line, separator);
    const bool is_in_range = numbered && numbered->number + new_lines.size() >= pair.hints.start_line &&
                             numbered->number <= last + new_lines.size();
    if (is_in_range && (!rows_have_ids || has_id(numbered->text))) line = numbered->text;
  }
  pair.new_text = join(new_lines, "\n");
  pair.old_text = join(old_lines, "\n");
  return pair;
}

std::optional<char32_t> escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  if (std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr != text.data() + 6) return std::nullopt;
  return unit;
}

/// Reads `\uXXXX`, and a backslash before one of `letters`.
std::string with_escapes_read(std::string_view text, std::string_view letters) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at] == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
    const char32_t unit = next == 'u' ? escaped_unit(text.substr(at)).value_or(0) : 0;
    const char32_t low = unit >> 10 == 0x36 ? escaped_unit(text.substr(at + 6)).value_or(0) : 0;
    if (low >> 10 == 0x37) {
      append_utf8(plain, 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF));
      at += 11;
    } else if (unit != 0 && unit >> 11 != 0x1B) {
      append_utf8(plain, unit);
      at += 5;
    } else if (letters.contains(next)) {
      plain += next == 'n' ? '\n' : next == 't' ? '\t' : next == 'r' ? '\r' : next;
      ++at;
    } else {
      plain += text[at];
    }
  }
  return with_endings(plain, "\n");
}

std::string unescaped(std::string_view text) { return with_escapes_read(text, "ntr\"'`\\"); }

std::string without_fences(std::string_view text) {
  const auto lines = split_lines(text);
  if (lines.size() < 2 || !is_backtick_fence(lines.front()) || trim(lines.back()) != "```") return std::string(text);
  return std::string(text.substr(lines.front().size(), text.size() - lines.front().size() - lines.back().size()));
}

std::vector<std::string_view> lines_of_side(std::string_view text, bool is_terminated) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines = split(text, '\n');
  if (is_terminated && lines.back().empty()) lines.pop_back();
  return lines;
}

}  // namespace

std::optional<NumberedLine> numbered_line(std::string_view line, std::string_view separator) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
  if (line.starts_with('L')) line.remove_prefix(1);
  const std::string_view digits = line.substr(0, line.find_first_not_of("0123456789"));
  const auto number = parse_count(digits);
  line.remove_prefix(digits.size());
  if (!number || (!line.starts_with(separator) && line != trim_end(separator))) return std::nullopt;
  return NumberedLine{*number, line.substr(std::min(line.size(), separator.size()))};
}

std::string with_unicode_escapes_read(std::string_view text) { return with_escapes_read(text, ""); }

std::string without_entities(std::string_view text) {
  std::string plain = replace_all(replace_all(text, "&lt;", "<"), "&gt;", ">");
  for (const std::string_view apostrophe : {"&apos;", "&#39;", "&#x27;"}) plain = replace_all(plain, apostrophe, "'");
  return replace_all(replace_all(plain, "&quot;", "\""), "&amp;", "&");
}

HunkEdit as_hunk(const PairEdit& pair) {
  using enum EditLine::Role;
  const bool is_terminated =
      !pair.substring || (pair.old_text.ends_with('\n') && (pair.new_text.ends_with('\n') || pair.new_text.empty()));
  const auto before = lines_of_side(pair.old_text, is_terminated);
  const auto after = lines_of_side(pair.new_text, is_terminated);
  HunkEdit hunk{.hints = pair.hints};
  const auto add = [&](EditLine::Role role, const auto& lines, std::size_t first, std::size_t last) {
    for (; first < last; ++first) hunk.lines.push_back({role, std::string(lines[first])});
  };
  std::size_t shared = 0;
  for (const DiffRun& run : diff_items(before, after)) {
    add(Context, before, shared, run.old_begin);
    add(Removed, before, run.old_begin, run.old_end);
    add(Added, after, run.new_begin, run.new_end);
    shared = run.old_end;
  }
  add(Context, before, shared, before.size());
  return hunk;
}

std::vector<PairEdit> readings_of(const PairEdit& pair) {
  std::vector<PairEdit> readings = {pair};
  for (const auto mend : {unescaped, without_entities, without_fences}) {
    if (std::string old_text = mend(pair.old_text); old_text != pair.old_text && !old_text.empty()) {
      // New text that has real line breaks where the old has escaped ones is not escaped itself.
      const bool is_sound =
          !trim(pair.old_text).contains('\n') && trim(old_text).contains('\n') && trim(pair.new_text).contains('\n');
      readings.push_back({std::move(old_text), is_sound ? pair.new_text : mend(pair.new_text), pair.substring,
                          pair.hints, pair.expected_count});
    }
  }
  for (std::size_t index = 0, count = readings.size(); index < count; ++index) {
    const std::string_view start = trim_start(readings[index].old_text);
    if (start.empty() || (!is_digit(start[0]) && start[0] != 'L')) continue;
    // Whether a space belongs to the separator shows in how many lines the two sides then share.
    std::ptrdiff_t most_shared = 0;
    for (const std::string_view separator : {" | ", "| ", "|", " |", "→", "\t", ": ", ":", " │ ", "│"}) {
      auto plain = without_numbers(readings[index], separator);
      const auto shared = plain ? std::ranges::count_if(as_hunk(*plain).lines, &EditLine::is_context) : -1;
      if (shared < most_shared) continue;
      most_shared = shared;
      readings.push_back(std::move(*plain));
    }
  }
  return readings;
}

std::vector<HunkEdit> readings_of(const HunkEdit& hunk) {
  std::vector<HunkEdit> readings = {hunk};
  HunkEdit unsigned_context = hunk;
  HunkEdit spaced_signs = hunk;
  bool has_spaced_signs = true;
  PairEdit sides{.hints = hunk.hints};
  for (std::size_t index = 0; index < hunk.lines.size(); ++index) {
    const EditLine& line = hunk.lines[index];
    if (!line.is_added()) sides.old_text.append(line.text).push_back('\n');
    if (!line.is_removed()) sides.new_text.append(line.text).push_back('\n');
    if (line.text.empty()) continue;
    if (line.is_context() && is_space(line.text[0])) unsigned_context.lines[index].text.insert(0, " ");
    if (!line.is_context()) has_spaced_signs &= line.text.starts_with(' ');
    if (!line.is_context()) spaced_signs.lines[index].text.erase(0, 1);
  }
  if (unsigned_context != hunk) readings.push_back(unsigned_context);
  if (has_spaced_signs && std::ranges::any_of(hunk.lines, &EditLine::is_removed)) {
    readings.push_back(spaced_signs);
    for (std::size_t index = 0; index < hunk.lines.size(); ++index) {
      if (hunk.lines[index].is_context()) spaced_signs.lines[index] = unsigned_context.lines[index];
    }
    readings.push_back(std::move(spaced_signs));
  }
  const auto mended = readings_of(sides);
  for (std::size_t index = 1; index < mended.size(); ++index) readings.push_back(as_hunk(mended[index]));
  return readings;
}

}  // namespace stet::patch
