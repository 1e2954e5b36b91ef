#include "core/patch/placing/substrings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/anchor/locator.h"
#include "core/anchor/scan.h"
#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/readings.h"
#include "core/patch/placing/splicing.h"
#include "core/text/fold.h"
#include "core/text/recent_line.h"

namespace stet::patch {
namespace {

/// Overlapping ones count, unless all are to be replaced: "aa" is ambiguous in "aaa".
std::vector<Span> occurrences(std::string_view text, std::string_view quote, bool every) {
  std::vector<Span> found;
  const auto collect = [&](std::string_view needle) {
    const std::size_t most =
        every ? text.size()
              : found.size() + std::clamp<std::size_t>((1U << 24) / needle.size(), 2, anchor::kMostLineFits);
    for (std::size_t at = anchor::find_bytes(text, needle); at != std::string_view::npos && found.size() < most;) {
      const bool splits_crlf = at > 0 && text.substr(at - 1, 2) == "\r\n";
      if (!splits_crlf) found.push_back({at, at + needle.size()});
      at = anchor::find_bytes(text, needle, at + (every ? needle.size() : 1));
    }
  };
  collect(quote);
  if (quote.contains('\n') && text.contains('\r')) collect(with_endings(quote, "\r\n"));
  std::ranges::sort(found);
  return found;
}

/// Also inside a number such as 1.25, or a joined emoji.
bool splits_token(std::string_view text, std::size_t at) {
  const auto digit_at = [&](std::size_t index) { return index < text.size() && is_digit(text[index]); };
  if (at == 0 || at >= text.size()) return false;
  const bool splits_emoji = text.substr(at).starts_with("\u200D") || text.substr(0, at).ends_with("\u200D");
  return is_inside_word(text, at) || splits_emoji || (text[at] == '.' && digit_at(at - 1) && digit_at(at + 1)) ||
         (text[at - 1] == '.' && digit_at(at) && digit_at(at - 2));
}

struct Edges {
  bool changes_start = false;
  bool changes_end = false;
};

/// Whether the pair changes its first word, and its last.
Edges edges_of(const PairEdit& pair) {
  const std::string_view before = trim(pair.old_text);
  const std::string_view after = trim(pair.new_text);
  std::size_t first = 1;
  std::size_t last = before.size() - std::min<std::size_t>(before.size(), 1);
  while (first < before.size() && (is_continuation_byte(before[first]) || splits_token(before, first))) ++first;
  while (last > 0 && (is_continuation_byte(before[last]) || splits_token(before, last))) --last;
  const std::string_view tail = before.substr(last);
  return {!after.starts_with(before.substr(0, first)) || splits_token(after, first),
          !after.ends_with(tail) || splits_token(after, after.size() - tail.size())};
}

/// `2,rye` in `12,rye`, or `timeout = 30` in `read_timeout = 30`: a quote of a whole line, which another one ends with.
bool is_tail_of_another_line(std::string_view text, Span fit) {
  const Span line = line_around(text, fit.begin);
  const std::string_view lacks = trim_start(Span{line.begin, fit.begin}.in(text));
  if (lacks.empty() || fit.end < line.begin + trim_end(line.in(text)).size()) return false;
  const bool starts_a_word =
      is_digit(text[fit.begin]) ? is_digit(lacks.back()) : lacks.back() == '_' && is_alpha(text[fit.begin]);
  return starts_a_word && std::ranges::all_of(lacks, [](char c) { return is_alnum(c) || c == '_'; });
}

/// Whether the edit would change a part of a longer word or value. A block of lines may do even less: it may not
/// change anything next to what it leaves unquoted, except in prose.
bool cuts_into(const Draft& draft, const PairEdit& pair, Edges edges, Span fit) {
  const std::string_view text = draft.text();
  if ((edges.changes_start && splits_token(text, fit.begin)) || (edges.changes_end && splits_token(text, fit.end))) {
    return true;
  }
  if (pair.substring) return !pair.new_text.contains(pair.old_text) && is_tail_of_another_line(text, fit);
  if (splits_token(text, fit.begin) || splits_token(text, fit.end)) return true;
  const Span lines = whole_lines(text, fit);
  const std::string_view before = Span{lines.begin, fit.begin}.in(text);
  const bool leaves_start = !is_blank(before);
  const bool leaves_end = !is_blank(Span{fit.end, lines.end}.in(text));
  if (draft.language().is_prose()) return (leaves_start || leaves_end) && is_blank(pair.new_text);
  return (leaves_start && (edges.changes_start || before.contains("//") || before.contains('#'))) ||
         (leaves_end && edges.changes_end);
}

/// A quote of one line fits whatever its margin. Its replacement's further lines show whether they lost it too.
bool lost_its_margin(std::string_view text, const PairEdit& pair, Span fit) {
  const Span line = line_around(text, fit.begin);
  const std::size_t depth = depth_of(line.in(text));
  const auto lines = split(pair.new_text, '\n');
  const auto second =
      std::find_if(lines.begin() + 1, lines.end(), [](std::string_view each) { return !is_blank(each); });
  if (second == lines.end() || is_closer(*second)) return false;
  const std::size_t written = depth_of(*second);
  if (is_opener(lines.front())) {
    const auto last = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view each) { return !is_blank(each); });
    return written <= depth || (is_closer(*last) && depth_of(*last) == depth_of(lines.front()));
  }
  Span below = line_around(text, line.end);
  while (below.end < text.size() && is_blank(below.in(text))) below = line_around(text, below.end);
  const bool starts_sibling = second != lines.begin() + 1 &&
                              (line.end == text.size() || depth_of(below.in(text)) <= written) &&
                              !is_closer(below.in(text));
  return written < depth && !starts_sibling;
}

/// The change as whole lines, if the fit leaves nothing but white space on them. Then context keeps its own bytes.
std::optional<Placed> splice_as_lines(Draft& draft, PairEdit pair, Span fit) {
  const std::string_view text = draft.text();
  const Span lines = whole_lines(text, fit);
  const std::string_view margin = Span{lines.begin, fit.begin}.in(text);
  const bool is_one_line = !trim_end(pair.old_text).contains('\n');
  if (!is_blank(margin) || !is_blank(Span{fit.end, lines.end}.in(text)) || is_blank(pair.old_text)) return std::nullopt;
  if (is_one_line && !pair.new_text.contains('\n') && !pair.old_text.ends_with('\n')) return std::nullopt;
  if (pair.old_text.starts_with('\n') ||
      (pair.old_text.ends_with('\n') && !pair.new_text.ends_with('\n') && !pair.new_text.empty())) {
    return std::nullopt;
  }
  if (!margin.empty() && !(is_one_line && lost_its_margin(text, pair, fit))) {
    pair.old_text.insert(0, margin);
    if (!pair.new_text.empty() && !pair.new_text.starts_with('\n')) pair.new_text.insert(0, margin);
  }
  const HunkEdit hunk = as_hunk(pair);
  anchor::LineFit line_fit{lines, {}};
  for (const std::string_view line : split_lines(lines.in(text))) line_fit.lines.push_back(span_of(line, text));
  if (line_fit.lines.size() != wanted_lines(hunk).size()) return std::nullopt;
  return splice_hunk(draft, hunk, line_fit);
}

/// Of several fits, one whole line beats copies that differ from it only in depth.
void prefer_exact_depth(std::string_view text, std::vector<Span>& fits) {
  const auto margin = [&](Span fit) { return Span{line_around(text, fit.begin).begin, fit.begin}.in(text); };
  const auto is_whole = [&](Span fit) {
    return is_blank(margin(fit)) && is_blank(Span{fit.end, whole_lines(text, fit).end}.in(text));
  };
  if (!std::ranges::all_of(fits, is_whole)) return;
  if (std::ranges::count_if(fits, [&](Span fit) { return margin(fit).empty(); }) != 1) return;
  std::erase_if(fits, [&](Span fit) { return !margin(fit).empty(); });
}

Placed splice_substrings(Draft& draft, const PairEdit& pair, const std::vector<Span>& fits) {
  const std::string_view text = draft.text();
  const bool has_breaks = pair.new_text.contains('\n');
  RecentLine recent(text);
  const auto new_text = [&](Span fit) {
    return has_breaks ? with_endings(pair.new_text, recent.ending_near(fit.begin)) : pair.new_text;
  };
  const auto is_done = [&](Span fit) {
    return fit.end + 1 < text.size() || !pair.new_text.ends_with('\n') ? already_around(text, fit, new_text(fit))
                                                                       : std::nullopt;
  };
  if (std::ranges::all_of(fits, [&](Span fit) { return is_done(fit).has_value(); })) {
    return already_applied(draft, *is_done(fits.front()));
  }
  if (auto change = fits.size() == 1 ? splice_as_lines(draft, pair, fits.front()) : std::nullopt) {
    return std::move(*change);
  }
  const HunkEdit hunk = as_hunk(pair);
  if (const auto elision = added_elision(hunk, draft.language())) return holds_elision(*elision);
  if (text.size() + fits.size() * pair.new_text.size() > 2 * limits::kFileBytes) {
    return refused(RefusalCode::Limit, "the file would grow past the limit of 64 MiB", "Replace fewer places.");
  }
  ChangeSet all;
  for (const Span fit : fits) {
    if (all.empty() || all.splices().back().span.end <= fit.begin) all.append({fit, new_text(fit)});
  }
  return all;
}

}  // namespace

std::optional<Placed> place_substring(Draft& draft, const PairEdit& given) {
  PairEdit pair = given;
  if (!pair.substring) {
    pair.old_text = without_ending(pair.old_text);
    pair.new_text = without_ending(pair.new_text);
  }
  if (pair.old_text.empty()) return std::nullopt;
  const std::string_view text = draft.text();
  std::vector<Span> fits = occurrences(text, pair.old_text, pair.hints.every_fit);
  if (pair.hints.starts_line) {
    RecentLine recent(text);
    std::erase_if(fits,
                  [&](Span fit) { return !is_blank(Span{recent.line_around(fit.begin).begin, fit.begin}.in(text)); });
  }
  if (fits.empty()) return std::nullopt;
  if (pair.old_text == pair.new_text) return ChangeSet();
  if (pair.expected_count > 0 && pair.expected_count != fits.size()) {
    return ambiguous(draft, fits, fmt::format(", or give the right count: the edit expects {}", pair.expected_count));
  }
  if (pair.hints.every_fit) return splice_substrings(draft, pair, fits);
  if (fits.size() > 1) prefer_exact_depth(text, fits);
  const auto is_stated = [&](Span fit) { return draft.is_disk_line(fit.begin, pair.hints.start_line); };
  if (fits.size() > 1 && pair.hints.start_line > 0 && std::ranges::count_if(fits, is_stated) == 1) {
    fits = {*std::ranges::find_if(fits, is_stated)};
  }
  if (fits.size() > 1) return ambiguous(draft, fits, pair.substring ? ", or set replace_all to change them all" : "");
  const bool is_applied = already_around(text, fits.front(), pair.new_text).has_value();
  if (!is_applied && cuts_into(draft, pair, edges_of(pair), fits.front())) return std::nullopt;
  return splice_substrings(draft, pair, fits);
}

std::optional<PairEdit> widened_to_lines(Draft& draft, const PairEdit& pair) {
  const std::string_view text = draft.text();
  const std::string_view before = trim(pair.old_text);
  if (!pair.substring || pair.hints.every_fit || before.empty()) return std::nullopt;
  // Folding the whole text is slow, so it is left for a quote whose inner lines, or longest word, are there.
  const auto lines = split(before, '\n');
  std::vector<anchor::WantedLine> inner;
  for (std::size_t index = 1; index + 1 < lines.size(); ++index) inner.push_back({lines[index]});
  std::size_t from = 0;
  std::string_view part = text;
  if (std::ranges::any_of(inner, is_wordy, &anchor::WantedLine::text)) {
    const auto fits = anchor::find_lines(text, inner, anchor::Strictness::BlankLines, 2);
    if (fits.empty()) return std::nullopt;
    if (fits.size() == 1) {
      from = line_around(text, fits[0].span.begin - std::min<std::size_t>(fits[0].span.begin, before.size())).begin;
      part = Span{from, line_around(text, fits[0].span.end + before.size()).end}.in(text);
    }
  }
  for (const std::string_view word : split(lines.front(), ' ')) {
    if (std::ranges::all_of(word, is_alnum) && anchor::find_bytes(part, word) == std::string_view::npos) {
      return std::nullopt;
    }
  }
  const anchor::Location location = anchor::locate(part, {std::string(before)});
  const Span fit{location.span.begin + from, location.span.end + from};
  if (!location.writable() || fold(fit.in(text)) != fold(before) || cuts_into(draft, pair, edges_of(pair), fit)) {
    return std::nullopt;
  }
  const Span whole = whole_lines(text, fit);
  const std::string_view start = Span{whole.begin, fit.begin}.in(text);
  const std::string_view end = without_ending(Span{fit.end, whole.end}.in(text));
  // The white space at the quote's ends is the file's own, where both sides have it.
  const auto widened = [&](std::string_view side) {
    const Span core = span_of(before, pair.old_text);
    if (side.starts_with(std::string_view(pair.old_text).substr(0, core.begin))) side.remove_prefix(core.begin);
    if (side.ends_with(std::string_view(pair.old_text).substr(core.end))) {
      side.remove_suffix(pair.old_text.size() - core.end);
    }
    return std::string(start).append(side).append(end).append("\n");
  };
  return PairEdit{widened(pair.old_text), widened(pair.new_text), false, pair.hints};
}

}  // namespace stet::patch
