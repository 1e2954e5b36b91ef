#include "core/patch/placing/spelling.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "core/anchor/line_match.h"
#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/readings.h"
#include "core/text/diff.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

/// How far from its own position an added line's old version is sought.
constexpr std::size_t kMostLinesAway = 8;
/// Lines that share less of their bytes share them by chance.
constexpr double kLeastShareOfVersions = 0.4;

/// ASCII words, gaps, and each other character.
std::vector<std::string_view> spelling_units(std::string_view line) {
  const auto is_word = [](char c) { return is_alnum(c) || c == '_'; };
  std::vector<std::string_view> units;
  for (; !line.empty(); line.remove_prefix(units.back().size())) {
    std::size_t size = code_point_at(line, 0).size;
    while (size < line.size() &&
           ((is_word(line[0]) && is_word(line[size])) || (is_space(line[0]) && is_space(line[size])))) {
      ++size;
    }
    units.push_back(line.substr(0, size));
  }
  return units;
}

ChangeSet diff_spelling(std::string_view before, std::string_view after) {
  const auto old_units = spelling_units(before);
  const auto new_units = spelling_units(after);
  const auto offset = [](const auto& units, std::size_t index, std::string_view all) {
    return index < units.size() ? span_of(units[index], all).begin : all.size();
  };
  ChangeSet change;
  for (const DiffRun& run : diff_items(old_units, new_units)) {
    const Span added{offset(new_units, run.new_begin, after), offset(new_units, run.new_end, after)};
    change.append({{offset(old_units, run.old_begin, before), offset(old_units, run.old_end, before)},
                   std::string(added.in(after))});
  }
  return change;
}

double share_kept(std::string_view before, std::string_view after) {
  std::size_t kept = before.size();
  for (const ChangeSet change = diff_spelling(before, after); const Splice& splice : change.splices()) {
    kept -= splice.span.size();
  }
  return kept == 0 ? 0 : 2.0 * static_cast<double>(kept) / static_cast<double>(before.size() + after.size());
}

/// Where both differ from `quoted`, `added` wins. So it does in a lone gap between two of its changes.
std::string merged_spelling(std::string_view quoted, std::string_view real, std::string_view added) {
  const ChangeSet edit = diff_spelling(quoted, added);
  std::vector<Splice> all = edit.splices();
  for (const ChangeSet slips = diff_spelling(quoted, real); const Splice& slip : slips.splices()) {
    const auto next = std::ranges::partition_point(edit.splices(), [&](const Splice& change) {
      return slip.span.empty() ? change.span.end < slip.span.begin : change.span.end <= slip.span.begin;
    });
    const bool is_last = next == edit.splices().end();
    const Span agreed{next == edit.splices().begin() ? 0 : next[-1].span.end,
                      is_last ? quoted.size() : next->span.begin};
    const bool is_clear = is_last || slip.span.end + (slip.span.empty() ? 1 : 0) <= agreed.end;
    if (is_clear && !is_blank(agreed.in(quoted))) all.push_back(slip);
  }
  const auto both = ChangeSet::from(std::move(all));
  return both ? both->apply(quoted) : std::string(added);
}

/// For a line that was split, joined or mostly rewritten: each misquoted word gets the file's spelling back.
std::string with_real_words(std::string_view line, std::span<const QuotedLine> removed) {
  std::map<std::string_view, std::set<std::string_view>> spellings;
  for (const QuotedLine& old : removed) {
    const auto quoted = split(trim(old.quoted), ' ');
    const auto real = split(trim(old.real), ' ');
    for (std::size_t index = 0; quoted.size() == real.size() && index < real.size(); ++index) {
      if (is_wordy(real[index]) && fold(real[index]) == fold(quoted[index]))
        spellings[quoted[index]].insert(real[index]);
    }
  }
  auto words = split(line, ' ');
  for (std::string_view& word : words) {
    const auto known = spellings.find(word);
    if (known != spellings.end() && known->second.size() == 1) word = *known->second.begin();
  }
  return join(words, " ");
}

std::string_view trailing_space_of(std::string_view line) { return without_ending(line).substr(trim_end(line).size()); }

std::ptrdiff_t tabs_in(std::string_view row) { return std::ranges::count(row, '\t'); }

std::string literal_value(std::string_view line, bool is_context) {
  std::string value = with_unicode_escapes_read(trim(line));
  if (!is_context) return value;
  value = without_entities(value);
  std::ranges::replace(value, '\'', '"');
  return value;
}

}  // namespace

std::string in_file_spelling(std::span<const QuotedLine> removed, std::span<const std::string_view> added,
                             std::size_t index, const outline::Language& language) {
  const std::string_view line = added[index];
  const std::size_t first = std::min(removed.size(), index - std::min(index, kMostLinesAway));
  const auto near = removed.subspan(first, std::min(removed.size(), index + kMostLinesAway + 1) - first);
  const auto is_true = [](const QuotedLine& old) {
    return trim_start(old.quoted) == trim_start(without_ending(old.real));
  };
  if (is_blank(line) || std::ranges::all_of(near, is_true)) return std::string(trim_start(line));

  const QuotedLine* version = removed.size() == added.size() ? &removed[index] : nullptr;
  double best = version != nullptr ? share_kept(trim(version->quoted), trim(line)) : 0;
  for (const QuotedLine& old : near) {
    const double share = share_kept(trim(old.quoted), trim(line));
    if (share <= best || share < kLeastShareOfVersions) continue;
    best = share;
    version = &old;
  }
  if (version == nullptr) return with_real_words(trim_start(line), near);
  std::string merged = best < kLeastShareOfVersions
                           ? std::string(trim(line))
                           : merged_spelling(trim(version->quoted), trim(version->real), trim(line));
  if (best < kLeastShareOfVersions || removed.size() > added.size()) merged = with_real_words(merged, near);
  // Two spaces at the end break a line of prose. In code they mean nothing, and go with the old line.
  const bool keeps_break = language.is_prose() && trailing_space_of(version->real).ends_with("  ") &&
                           trailing_space_of(version->quoted) == trailing_space_of(line);
  return merged.append(trailing_space_of(keeps_break ? version->real : line));
}

bool shifts_cells(const QuotedLine& row, const outline::Language& language) {
  // Elsewhere tabs indent and align, and only one that has moved shows a table.
  if (!language.traits.is_tabular && (!indent_of(row.real).empty() || tabs_in(row.quoted) != tabs_in(row.real)))
    return false;
  const auto is_same = [](std::string_view a, std::string_view b) {
    return anchor::same_line(a, b, anchor::Strictness::BlankLines);
  };
  return row.quoted.contains('\t') && row.real.contains('\t') &&
         !std::ranges::equal(split(trim_end(row.quoted), '\t'), split(trim_end(row.real), '\t'), is_same);
}

std::optional<std::string> with_lost_tabs(std::string row, std::span<const QuotedLine> quoted) {
  const auto lossy =
      std::ranges::find_if(quoted, [](const QuotedLine& each) { return tabs_in(each.quoted) < tabs_in(each.real); });
  if (lossy == quoted.end() || is_blank(row) || tabs_in(row) >= tabs_in(lossy->real)) return row;
  if (tabs_in(lossy->quoted) == tabs_in(trim_end(lossy->real))) {
    return row.append(static_cast<std::size_t>(tabs_in(lossy->real) - tabs_in(row)), '\t');
  }
  std::string tabbed;
  for (const std::string_view unit : spelling_units(row)) tabbed += unit.starts_with("  ") ? "\t" : unit;
  return tabs_in(tabbed) == tabs_in(lossy->real) ? std::optional(tabbed) : std::nullopt;
}

std::optional<HunkEdit> with_file_literals(std::string_view text, const HunkEdit& hunk,
                                           const outline::Language& language) {
  const auto may_be_misspelled = [&](const EditLine& line) {
    const bool has_signs =
        line.text.find_first_of("'\"\\&<>") != std::string::npos || !std::ranges::all_of(line.text, is_ascii);
    return !line.is_added() && has_signs && anchor::find_bytes(text, trim(line.text)) == std::string_view::npos;
  };
  if (std::ranges::none_of(hunk.lines, may_be_misspelled)) return std::nullopt;
  std::map<std::string, std::set<std::string_view>, std::less<>> spellings;
  for (const EditLine& line : hunk.lines) {
    if (!line.is_added() && !is_blank(line.text)) spellings[literal_value(line.text, true)];
  }
  for (const std::string_view line : split_lines(text)) {
    const auto may_be_respelled = [](char c) { return c == '\'' || c == '"' || c == '\\' || c == '&'; };
    const auto sign = std::ranges::find_if(line, may_be_respelled);
    if (sign == line.end()) continue;
    // What comes before the first such sign is the same in every spelling.
    const std::string_view start = trim_start({line.begin(), sign});
    if (const auto next = spellings.lower_bound(start); next == spellings.end() || !next->first.starts_with(start))
      continue;
    const auto known = spellings.find(literal_value(line, true));
    if (known != spellings.end()) known->second.insert(trim(line));
  }
  HunkEdit respelled = hunk;
  std::vector<QuotedLine> removed;
  std::vector<std::string_view> added;
  for (std::size_t index = 0; index < hunk.lines.size(); ++index) {
    const EditLine& line = hunk.lines[index];
    if (line.is_context()) removed.clear();
    if (!line.is_added()) added.clear();
    if (is_blank(line.text)) continue;
    std::string body(trim_start(line.text));
    if (line.is_added()) {
      added.push_back(line.text);
      body = in_file_spelling(removed, added, added.size() - 1, language);
    } else if (const auto& found = spellings[literal_value(line.text, true)];
               found.size() == 1 && *found.begin() != trim(line.text) &&
               (line.is_context() || literal_value(*found.begin(), false) == trim(line.text))) {
      body = *found.begin();
      if (line.is_removed()) removed.push_back({line.text, *found.begin()});
    } else if (line.is_removed()) {
      removed.push_back({line.text, line.text});
    }
    respelled.lines[index].text = std::string(indent_of(line.text)) + body;
  }
  return respelled == hunk ? std::nullopt : std::optional(std::move(respelled));
}

}  // namespace stet::patch
