#include "core/patch/placing/line_fits.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/splicing.h"

namespace stet::patch {
namespace {

using anchor::LineFit;
using anchor::Strictness;

/// Copies that differ only in indentation or typography count as equal fits.
constexpr std::array kLevels = {Strictness::Exact, Strictness::TrailingSpace, Strictness::Typography,
                                Strictness::BlankLines, Strictness::Slips};

/// The lines that a landmark may mean, from `from` on: those that are it, else those that hold it.
std::vector<Span> lines_like(std::string_view text, std::string_view landmark, std::size_t from) {
  std::vector<Span> whole;
  std::vector<Span> partial;
  for (std::size_t at = text.find(landmark, from);
       at != std::string_view::npos && whole.size() < anchor::kMostLineFits;) {
    const Span line = line_around(text, at);
    const bool is_cut = at + landmark.size() < text.size() && is_alnum(landmark.back()) &&
                        (is_alnum(text[at + landmark.size()]) || text[at + landmark.size()] == '_');
    if (!is_cut) (trim(line.in(text)) == landmark ? whole : partial).push_back(line);
    at = text.find(landmark, line.end);
  }
  return whole.empty() ? partial : whole;
}

/// From the first line that the landmarks may mean to the end of the text. One that is not found is passed over.
std::optional<Span> find_landmark(std::string_view text, const PlaceHints& hints) {
  std::optional<Span> found;
  for (const std::string& landmark : hints.landmarks) {
    const auto lines = lines_like(text, landmark, found ? found->end : 0);
    if (!lines.empty()) found = lines.front();
  }
  return found;
}

/// Up to the next line that is no deeper than `head`, and that line too if it closes it.
Span scope_below(std::string_view text, Span head) {
  const std::size_t depth = depth_of(head.in(text));
  for (Span line = line_around(text, head.end); line.begin >= head.end && line.begin < text.size();
       line = line_around(text, line.end)) {
    const std::string_view content = line.in(text);
    const bool goes_on = is_blank(content) || depth_of(content) > depth || trim(content) == "{" ||
                         (is_closer(content) && is_opener(content));
    if (!goes_on) return {head.begin, is_closer(content) ? line.end : line.begin};
  }
  return {head.begin, text.size()};
}

/// Keeps the fits that pass `test`, if any do.
template <class Test>
void narrow(std::vector<LineFit>& fits, Test test) {
  if (fits.size() > 1 && std::ranges::any_of(fits, test)) {
    std::erase_if(fits, [&](const LineFit& fit) { return !test(fit); });
  }
}

/// A slip is forgiven only when other lines speak for the place, and the slipped line is not the text of another.
bool is_credible(std::string_view text, std::span<const anchor::WantedLine> wanted, const LineFit& fit) {
  bool is_borne_out = false;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (is_blank(wanted[index].text)) continue;
    if (anchor::same_line(wanted[index].text, fit.lines[index].in(text), Strictness::BlankLines)) {
      is_borne_out |= is_wordy(wanted[index].text);
    } else if (!anchor::find_lines(text, wanted.subspan(index, 1), Strictness::Typography, 1).empty()) {
      return false;
    }
  }
  return is_borne_out;
}

std::vector<LineFit> fits_from(std::string_view text, const HunkEdit& hunk, Strictness level, std::size_t from,
                               std::size_t most = anchor::kMostLineFits) {
  const auto wanted = wanted_lines(hunk);
  const bool is_all_blank = std::ranges::all_of(wanted, is_blank, &anchor::WantedLine::text);
  if (is_all_blank && level > Strictness::TrailingSpace) return {};
  auto fits = anchor::find_lines(text.substr(from), wanted, level, most);
  for (LineFit& fit : fits) {
    fit.span = {fit.span.begin + from, fit.span.end + from};
    for (Span& line : fit.lines) line = {line.begin + from, line.end + from};
  }
  if (level == Strictness::Slips && fits.size() == 1 && !is_credible(text, wanted, fits.front())) fits.clear();
  return fits;
}

std::vector<Span> spans_of_fits(const std::vector<LineFit>& fits) {
  std::vector<Span> spans;
  spans.reserve(fits.size());
  for (const LineFit& fit : fits) spans.push_back(fit.span);
  return spans;
}

/// The lines of the text where the reply says that the hunk starts, if they are `wanted` but for white space.
std::optional<Span> at_stated_line(Draft& draft, const HunkEdit& hunk, std::span<const anchor::WantedLine> wanted) {
  const std::string_view text = draft.text();
  Span span{draft.offset_of_disk_line(hunk.hints.start_line), 0};
  span.end = span.begin;
  for (const anchor::WantedLine& line : wanted) {
    if (span.end >= text.size()) return std::nullopt;
    const Span real = line_around(text, span.end);
    if (!anchor::same_line(line.text, real.in(text), Strictness::Typography)) return std::nullopt;
    span.end = real.end;
  }
  return span;
}

/// No other fit could beat this one, so a diff of many hunks needs no search for each.
std::optional<LineFit> exact_fit_at_stated_line(Draft& draft, const HunkEdit& hunk) {
  if (hunk.hints.start_line == 0 || hunk.hints.every_fit || !hunk.hints.landmarks.empty()) return std::nullopt;
  const std::string_view text = draft.text();
  const std::size_t start = draft.offset_of_disk_line(hunk.hints.start_line);
  LineFit fit{{start, start}, {}};
  for (const anchor::WantedLine& line : wanted_lines(hunk)) {
    const Span real = line_around(text, fit.span.end);
    if (real.begin != fit.span.end || real.empty() || without_ending(real.in(text)) != line.text) return std::nullopt;
    fit.lines.push_back(real);
    fit.span.end = real.end;
  }
  return fit.lines.empty() ? std::nullopt : std::optional(std::move(fit));
}

std::string_view trimmed_text(const EditLine& line) { return trim(line.text); }

bool adds_words(const HunkEdit& hunk) {
  return std::ranges::any_of(hunk.lines, [](const EditLine& line) { return line.is_added() && is_wordy(line.text); });
}

/// Refuses a lone fit when something says that it is only a twin of the place that was meant.
std::expected<void, Refusal> check_for_twin(Draft& draft, const HunkEdit& hunk, const LineFit& fit, Strictness level) {
  if (level > Strictness::TrailingSpace) {
    const auto there = find_new_side(draft.text(), hunk, Strictness::TrailingSpace);
    if (there) return already_applied(draft, *there);
  }
  if (hunk.hints.start_line == 0 || draft.is_disk_line(fit.span.begin, hunk.hints.start_line)) return {};
  if (const auto there = at_stated_line(draft, hunk, wanted_lines(hunk)); there && !there->overlaps(fit.span)) {
    return ambiguous(draft, std::array{std::min(*there, fit.span), std::max(*there, fit.span)});
  }
  const auto there =
      adds_words(hunk) ? at_stated_line(draft, hunk, wanted_lines(hunk, EditLine::Role::Removed)) : std::nullopt;
  if (there && !there->overlaps(fit.span)) return already_applied(draft, *there);
  return {};
}

Placed splice_once(Draft& draft, const HunkEdit& hunk, const LineFit& fit) {
  const std::string_view text = draft.text();
  ChangeSet change = STET_TRY(splice_hunk(draft, hunk, fit));
  std::string result;
  std::size_t at = fit.span.begin;
  for (const auto& [span, added] : change.splices()) {
    result.append(Span{at, span.begin}.in(text)).append(added);
    at = span.end;
  }
  const auto there = already_around(text, fit.span, result.append(Span{at, fit.span.end}.in(text)));
  const bool goes_by_number = hunk.from_tool && std::ranges::none_of(hunk.lines, &EditLine::is_context);
  if (there && !goes_by_number && line_around(text, there->begin).begin == there->begin) {
    return already_applied(draft, *there);
  }
  if (hunk.may_be_cut && fit.span.end < text.size()) {
    return refused(
        RefusalCode::Truncated, "the reply stops in the middle of a hunk",
        "It seems to be cut off. If it is whole, end the hunk with a line of context, or put it in a fence.");
  }
  if (fit.span.end == text.size()) draft.set_final_newline(hunk.final_newline);
  return change;
}

Placed splice_each(Draft& draft, const HunkEdit& hunk, const std::vector<LineFit>& fits) {
  if (fits.size() >= anchor::kMostLineFits) return ambiguous(draft, spans_of_fits(fits));
  ChangeSet all;
  std::size_t done = 0;
  for (const LineFit& fit : fits) {
    if (fit.span.begin < done) continue;
    for (const ChangeSet change = STET_TRY(splice_hunk(draft, hunk, fit)); const Splice& splice : change.splices()) {
      all.append(splice);
    }
    done = fit.span.end;
  }
  return all;
}

void narrow_by_landmarks(std::string_view text, const PlaceHints& hints, std::optional<Span> landmark,
                         std::vector<LineFit>& fits) {
  if (hints.at_end) narrow(fits, [&](const LineFit& fit) { return is_blank(text.substr(fit.span.end)); });
  if (fits.size() > 1 && landmark && lines_like(text, hints.landmarks.back(), landmark->end).empty()) {
    const Span scope = scope_below(text, *landmark);
    narrow(fits, [&](const LineFit& fit) { return fit.span.begin < scope.end || fit.span.begin == landmark->end; });
  }
}

Placed settle_fits(Draft& draft, const HunkEdit& hunk, std::vector<LineFit> fits, Strictness level,
                   std::optional<Span> landmark) {
  const std::string_view text = draft.text();
  if (std::ranges::all_of(hunk.lines, &EditLine::is_context)) return ChangeSet();
  if (hunk.hints.every_fit) return splice_each(draft, hunk, fits);
  if (fits.size() > 1 && hunk.hints.start_line > 0) {
    narrow(fits, [&](const LineFit& fit) { return draft.is_disk_line(fit.span.begin, hunk.hints.start_line); });
  }
  narrow_by_landmarks(text, hunk.hints, landmark, fits);
  if (fits.size() > 1) return ambiguous(draft, spans_of_fits(fits));
  STET_TRY(check_for_twin(draft, hunk, fits.front(), level));
  return splice_once(draft, hunk, fits.front());
}

struct StrictestFits {
  const HunkEdit* reading = nullptr;  ///< Null if none fits.
  std::vector<LineFit> fits;
  Strictness level = Strictness::Exact;
  std::optional<Span> landmark;
  std::size_t from = 0;  ///< Where the search began.
};

StrictestFits strictest_fits(std::string_view text, std::span<const HunkEdit> readings, Strictness loosest) {
  const auto landmark = find_landmark(text, readings.front().hints);
  // A hunk may open with context from above its landmark, or with the landmark itself.
  std::size_t from = landmark ? landmark->begin : 0;
  for (const EditLine& line : readings.front().lines) {
    if (landmark && anchor::same_line(line.text, landmark->in(text), Strictness::Typography)) {
      for (const EditLine* above = readings.front().lines.data(); above != &line && from > 0; ++above) {
        if (!above->is_added()) from = line_around(text, from - 1).begin;
      }
      break;
    }
  }
  for (const Strictness level : kLevels) {
    if (level > loosest) break;
    for (const HunkEdit& hunk : readings) {
      const bool is_respaced = &hunk != readings.data() &&
                               std::ranges::equal(hunk.lines, readings.front().lines, {}, trimmed_text, trimmed_text);
      if (is_respaced && level >= Strictness::Typography) continue;
      auto fits = fits_from(text, hunk, level, from);
      if (!fits.empty()) return {&hunk, std::move(fits), level, landmark, from};
    }
  }
  return {.landmark = landmark, .from = from};
}

/// From the first line that the hunk changes to the last. All of its fit, if it changes none.
Span changed_part(const HunkEdit& hunk, const LineFit& fit) {
  std::optional<Span> changed;
  std::size_t at = fit.span.begin;
  auto real = fit.lines.begin();
  for (const EditLine& line : hunk.lines) {
    const std::size_t begin = at;
    if (!line.is_added()) at = (real++)->end;
    if (!line.is_context()) changed = Span{changed ? changed->begin : begin, at};
  }
  return changed.value_or(fit.span);
}

}  // namespace

std::vector<HunkPlace> places_of(std::string_view text, std::span<const HunkEdit> readings) {
  StrictestFits found = strictest_fits(text, readings, Strictness::Slips);
  if (found.reading == nullptr || found.fits.size() >= anchor::kMostLineFits) return {};
  narrow_by_landmarks(text, found.reading->hints, found.landmark, found.fits);
  std::vector<HunkPlace> places;
  places.reserve(found.fits.size());
  for (const LineFit& fit : found.fits) places.push_back({fit.span.begin, changed_part(*found.reading, fit)});
  return places;
}

std::optional<Span> find_new_side(std::string_view text, const HunkEdit& hunk, Strictness level) {
  if (!adds_words(hunk)) return std::nullopt;
  const auto fits = anchor::find_lines(text, wanted_lines(hunk, EditLine::Role::Removed), level, 1);
  return fits.empty() ? std::nullopt : std::optional(fits.front().span);
}

std::optional<Placed> place_on_lines(Draft& draft, std::span<const HunkEdit> readings, Strictness loosest) {
  const std::string_view text = draft.text();
  if (auto fit = exact_fit_at_stated_line(draft, readings.front())) {
    return settle_fits(draft, readings.front(), {std::move(*fit)}, Strictness::Exact, std::nullopt);
  }
  auto [hunk, fits, level, landmark, from] = strictest_fits(text, readings, loosest);
  if (hunk != nullptr) return settle_fits(draft, *hunk, std::move(fits), level, landmark);
  const auto earlier =
      from > 0 ? fits_from(text, readings.front(), Strictness::BlankLines, 0, 1) : std::vector<LineFit>();
  if (earlier.empty()) return std::nullopt;
  return refused_at(
      draft, earlier.front().span, RefusalCode::NoMatch,
      fmt::format("the old text is only above the @@ line, which is line {}", draft.candidate(*landmark).lines.first),
      "If this is the place, name a line above it after @@, or none.");
}

std::optional<Placed> place_in_parts(Draft& draft, const HunkEdit& hunk) {
  std::vector<HunkEdit> parts(1);
  for (const EditLine& line : hunk.lines) {
    if (line.is_context() && elision_of(line.text) != Elision::None) {
      parts.emplace_back();
    } else {
      parts.back().lines.push_back(line);
    }
  }
  if (parts.size() == 1) return std::nullopt;
  const auto is_idle = [](const HunkEdit& part) { return std::ranges::all_of(part.lines, &EditLine::is_context); };
  while (!parts.empty() && is_idle(parts.back())) parts.pop_back();
  const std::string_view text = draft.text();
  ChangeSet all;
  std::optional<Span> scope;
  std::size_t from = 0;
  for (const HunkEdit& part : parts) {
    if (std::ranges::all_of(part.lines,
                            [](const EditLine& line) { return line.is_context() && is_blank(line.text); })) {
      continue;
    }
    std::vector<LineFit> fits;
    for (const auto* level = kLevels.begin(); fits.empty() && level != kLevels.end(); ++level) {
      fits = fits_from(text, part, *level, from);
    }
    if (fits.empty()) return no_match(draft, wanted_lines(part));
    if (scope) narrow(fits, [&](const LineFit& fit) { return fit.span.begin < scope->end; });
    if (fits.size() > 1) return ambiguous(draft, spans_of_fits(fits));
    const Placed change = splice_once(draft, part, fits.front());
    if (!change) return change;
    for (const Splice& splice : change->splices()) all.append(splice);
    scope = scope_below(text, line_around(text, fits.front().span.begin));
    from = fits.front().span.end;
  }
  return all;
}

}  // namespace stet::patch
