#include "core/patch/placing/quotes.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/line_fits.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/readings.h"
#include "core/patch/placing/spelling.h"
#include "core/patch/placing/splicing.h"
#include "core/patch/placing/stale_context.h"
#include "core/patch/placing/substrings.h"

namespace stet::patch {
namespace {

/// A hunk that quotes nothing fits anywhere, so something else must say where.
Placed place_bare_insertion(Draft& draft, HunkEdit hunk) {
  const std::string_view text = draft.text();
  if (!hunk.hints.landmarks.empty() && !hunk.hints.at_end && !text.empty()) {
    const std::string landmark = std::move(hunk.hints.landmarks.back());
    hunk.hints.landmarks.pop_back();
    const anchor::WantedLine wanted{landmark};
    const auto fits = anchor::find_lines(text, {&wanted, 1}, anchor::Strictness::Indentation, 1);
    const std::string_view real = fits.empty() ? landmark : without_ending(fits.front().span.in(text));
    hunk.lines.insert(hunk.lines.begin(), {EditLine::Role::Context, std::string(real)});
    return place_hunk(draft, hunk);
  }
  const bool by_number = hunk.from_tool && hunk.hints.start_line > 0;
  if (!text.empty() && !hunk.hints.at_end && !by_number) {
    return refused(RefusalCode::NoContext, "the edit adds lines but quotes none, so their place is unknown",
                   "Quote the lines just above and below the place.");
  }
  const std::size_t at = by_number ? draft.offset_of_disk_line(hunk.hints.start_line) : text.size();
  ChangeSet change = STET_TRY(splice_hunk(draft, hunk, {{at, at}, {}}));
  const auto there = change.empty() ? std::nullopt : already_around(text, {at, at}, change.splices().front().text);
  if (there && !by_number) return already_applied(draft, *there);
  if (at == text.size()) draft.set_final_newline(hunk.final_newline);
  return change;
}

/// Models often quote the file as it was, although an earlier edit of theirs has changed a line of the context.
std::optional<ChangeSet> place_on_base(Draft& draft, std::span<const HunkEdit> readings) {
  if (!draft.is_edited() || !draft.base().text.ends_with('\n')) return std::nullopt;
  Draft untouched(draft.base());
  const auto change = place_on_lines(untouched, readings);
  if (!change || !*change) return std::nullopt;
  return (*change)->rebase(draft.changes());
}

/// What is left to try once no reading fits as it stands. Ends in the refusal.
Placed place_by_last_resort(Draft& draft, std::span<const HunkEdit> readings) {
  for (const HunkEdit& hunk : readings) {
    if (auto placed = place_in_parts(draft, hunk)) return std::move(*placed);
  }
  // Line numbers and the like would hide the nearest lines, so the most mended reading is the one to speak of.
  const bool is_mended = readings.back().hints.start_line != readings.front().hints.start_line ||
                         (readings.front().lines.size() <= 2 && readings.back().lines.size() > 2);
  const HunkEdit& hunk = is_mended ? readings.back() : readings.front();
  if (const auto there = find_new_side(draft.text(), hunk, anchor::Strictness::Typography);
      there && wanted_lines(hunk).size() > 1) {
    return already_applied(draft, *there);
  }
  if (auto change = place_on_base(draft, readings)) return std::move(*change);
  if (const auto respelled = with_file_literals(draft.text(), hunk, draft.language())) {
    if (auto placed = place_on_lines(draft, {&*respelled, 1})) return std::move(*placed);
  }
  if (const auto fresh = with_fresh_context(draft, hunk)) {
    if (auto placed = place_on_lines(draft, {&*fresh, 1})) return std::move(*placed);
  }
  return no_match(draft, wanted_lines(hunk));
}

/// A landmark that is not found is passed over, unless it names a definition that the file lacks and no context speaks
/// for another place.
std::expected<void, Refusal> check_landmark(const Draft& draft, const HunkEdit& hunk) {
  const auto speaks = [](const EditLine& line) { return line.is_context() && is_wordy(line.text); };
  if (hunk.hints.landmarks.empty() || std::ranges::any_of(hunk.lines, speaks)) return {};
  const std::string& landmark = hunk.hints.landmarks.back();
  const std::string_view name = is_opener(landmark) ? declared_name(landmark) : "";
  const auto is_known = [&](std::string_view word) {
    const auto has_it = [&](std::string_view text) { return std::ranges::binary_search(names_in(text), word); };
    return has_it(draft.base().text) || has_it(draft.text());
  };
  const bool is_there =
      name.empty() || draft.text().contains(landmark) || std::ranges::all_of(names_in(name), is_known);
  if (is_there) return {};
  return refused(RefusalCode::NoMatch, fmt::format("the hunk is for {}, which is not in the file", visible(name)),
                 "After @@, give a line of the file.");
}

}  // namespace

Placed place_hunk(Draft& draft, const HunkEdit& hunk) {
  STET_TRY(check_landmark(draft, hunk));
  if (std::ranges::all_of(hunk.lines, &EditLine::is_added)) return place_bare_insertion(draft, hunk);
  const std::vector<HunkEdit> readings = readings_of(hunk);
  if (auto placed = place_on_lines(draft, readings)) return std::move(*placed);
  return place_by_last_resort(draft, readings);
}

Placed place_pair(Draft& draft, const PairEdit& pair) {
  if (auto placed = pair.substring ? place_substring(draft, pair) : std::nullopt) return std::move(*placed);
  const std::vector<PairEdit> pairs = readings_of(pair);
  std::vector<HunkEdit> readings;
  readings.reserve(pairs.size());
  for (const PairEdit& each : pairs) readings.push_back(as_hunk(each));
  const auto as_substring = [&]() -> std::optional<Placed> {
    for (const PairEdit& each : std::span(pairs).subspan(pair.substring ? 1 : 0)) {
      if (auto placed = place_substring(draft, each)) return placed;
    }
    return std::nullopt;
  };
  if (auto placed = pair.hints.every_fit ? as_substring() : std::nullopt) return std::move(*placed);
  if (auto placed = place_on_lines(draft, readings)) return std::move(*placed);
  if (auto placed = as_substring()) return std::move(*placed);
  if (const auto widened = widened_to_lines(draft, pair)) {
    const HunkEdit hunk = as_hunk(*widened);
    if (auto placed = place_on_lines(draft, {&hunk, 1})) return std::move(*placed);
  }
  return place_by_last_resort(draft, readings);
}

}  // namespace stet::patch
