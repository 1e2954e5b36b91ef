#include "core/patch/placing/bulk.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <utility>

#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/patch/placing/line_fits.h"
#include "core/patch/placing/readings.h"
#include "core/patch/placing/splicing.h"
#include "core/patch/placing/substrings.h"
#include "core/text/diff.h"
#include "core/text/fold.h"

namespace stet::patch {
namespace {

constexpr std::size_t kLeastBulkEdits = 64;
constexpr std::size_t kLeastBulkBytes = 128 * 1024;
constexpr std::size_t kCellBytes = 512;
constexpr std::size_t kLargestCell = 64 * 1024;
constexpr std::size_t kRunBytes = 6;
constexpr std::size_t kMostCellsChecked = 256;
constexpr std::size_t kMostCellsApart = 64;
/// Enough on each side of a fit to tell the file's habits of indentation.
constexpr std::size_t kMarginBytes = 2048;

/// What stays of a text when all is taken out that a fit may differ in, short of a slip.
std::string skeleton_of(std::string_view text) {
  std::string skeleton = anchor::find_non_ascii(text, 0) == std::string_view::npos ? std::string(text) : fold(text);
  std::erase_if(skeleton, [](char c) { return is_space(c) || c == '-'; });
  return skeleton;
}

/// Empty for an edit that quotes nothing, or whose place depends on more than its quote.
std::vector<HunkEdit> plain_readings(const Edit::Action& action) {
  std::vector<HunkEdit> readings;
  if (const auto* pair = std::get_if<PairEdit>(&action); pair != nullptr && !is_blank(pair->old_text)) {
    for (const PairEdit& each : readings_of(*pair)) readings.push_back(as_hunk(each));
  } else if (const auto* hunk = std::get_if<HunkEdit>(&action); hunk != nullptr && !hunk->may_be_cut) {
    readings = readings_of(*hunk);
  }
  const auto is_hinted = [](const HunkEdit& each) { return each.hints != PlaceHints{}; };
  return std::ranges::any_of(readings, is_hinted) ? std::vector<HunkEdit>() : readings;
}

/// The skeletons of its lines but for those of one role, each on a line.
std::string side_skeleton(const HunkEdit& hunk, EditLine::Role without) {
  std::string side;
  for (const anchor::WantedLine& line : wanted_lines(hunk, without))
    side.append(skeleton_of(line.text)).push_back('\n');
  return side;
}

}  // namespace

std::optional<BulkPlacer> BulkPlacer::of(const Draft& draft, std::span<const Edit> edits, std::size_t first) {
  const std::string_view text = draft.text();
  const auto is_ours = [&](const Edit& edit) { return edit.file == edits[first].file; };
  if (text.size() < kLeastBulkBytes || std::cmp_less(std::ranges::count_if(edits, is_ours), kLeastBulkEdits)) {
    return std::nullopt;
  }
  std::map<std::size_t, std::vector<std::string>> quotes;
  for (std::size_t index = first; index < edits.size(); ++index) {
    const auto readings = is_ours(edits[index]) ? plain_readings(edits[index].action) : std::vector<HunkEdit>();
    for (const auto without : {EditLine::Role::Added, EditLine::Role::Removed}) {
      for (const HunkEdit& reading : readings) quotes[index].push_back(side_skeleton(reading, without));
    }
  }
  if (quotes.size() < kLeastBulkEdits) return std::nullopt;
  BulkPlacer bulk;
  for (std::size_t at = 0; at < text.size(); at += bulk.cells_.back().text.size()) {
    const std::string_view lines = Span{at, line_around(text, at + kCellBytes).end}.in(text);
    if (lines.size() > kLargestCell) return std::nullopt;
    bulk.cells_.push_back({std::string(lines), skeleton_of(lines), lines.size()});
  }
  bulk.slot_bits_ = std::min(static_cast<int>(std::bit_width(text.size())), 24);
  bulk.choose_witnesses(quotes);
  for (std::size_t cell = 0; cell < bulk.cells_.size(); ++cell) bulk.index_cell(cell);
  return bulk;
}

std::uint32_t BulkPlacer::slot_at(const char* bytes) const {
  std::uint64_t run = 0;
  std::memcpy(&run, bytes, kRunBytes);
  return static_cast<std::uint32_t>(run * 0x9E3779B97F4A7C15ULL >> (64 - slot_bits_));
}

void BulkPlacer::choose_witnesses(const std::map<std::size_t, std::vector<std::string>>& quotes) {
  // The quotes are counted too, since what they add will be in the text.
  std::vector<std::uint32_t> counts(std::size_t{1} << slot_bits_);
  const auto count = [&](std::string_view skeleton) {
    for (std::size_t at = 0; at + kRunBytes <= skeleton.size(); ++at) ++counts[slot_at(&skeleton[at])];
  };
  for (const Cell& cell : cells_) count(cell.skeleton);
  for (const auto& [index, sides] : quotes) std::ranges::for_each(sides, count);
  is_watched_.resize(counts.size());
  for (const auto& [index, sides] : quotes) {
    for (const std::string& side : sides) {
      Witness& best = witnesses_[index].emplace_back();
      std::string_view best_line;
      for (const std::string_view line : split(side, '\n')) {
        for (std::size_t at = 0; at + kRunBytes <= line.size(); ++at) {
          const std::uint32_t slot = slot_at(&line[at]);
          if (best_line.empty() || counts[slot] < counts[best.slot])
            std::tie(best_line, best.slot) = std::pair(line, slot);
        }
      }
      best.skeleton = best_line;
      is_watched_[best.slot] = true;
    }
  }
}

void BulkPlacer::index_cell(std::size_t cell) {
  const std::string& skeleton = cells_[cell].skeleton;
  for (std::size_t at = 0; at + kRunBytes <= skeleton.size(); ++at) {
    const std::uint32_t slot = slot_at(&skeleton[at]);
    if (!is_watched_[slot]) continue;
    std::vector<std::size_t>& seen = seen_in_[slot];
    if (seen.size() <= kMostCellsChecked && std::ranges::find(seen, cell) == seen.end()) seen.push_back(cell);
  }
}

/// Empty if no cell has it. Nothing if it is too common to tell.
std::optional<BulkPlacer::CellRange> BulkPlacer::cells_with(const Witness& witness) const {
  if (witness.skeleton.empty()) return std::nullopt;
  const auto seen = seen_in_.find(witness.slot);
  CellRange found;
  if (seen == seen_in_.end()) return found;
  if (seen->second.size() > kMostCellsChecked) return std::nullopt;
  for (const std::size_t cell : seen->second) {
    if (anchor::find_bytes(cells_[cell].skeleton, witness.skeleton) == std::string_view::npos) continue;
    found = {found.end == 0 ? cell : std::min(found.begin, cell), std::max(found.end, cell + 1)};
  }
  return found;
}

/// With more than `lines` lines that are not blank on each side. Nothing at the text's end, which has its own rules.
std::optional<BulkPlacer::CellRange> BulkPlacer::with_margin(CellRange cells, std::size_t lines) const {
  const auto widen = [&](std::size_t cell, std::size_t step) {
    for (std::size_t bytes = 0, passed = 0; (bytes < kMarginBytes || passed <= lines) && cell + step < cells_.size();) {
      const std::string& text = cells_[cell += step].text;
      bytes += text.size();
      if (passed <= lines) passed += std::ranges::count_if(split_lines(text), std::not_fn(is_blank));
    }
    return cell;
  };
  const CellRange wide{widen(cells.begin, static_cast<std::size_t>(-1)), widen(cells.end - 1, 1) + 1};
  return wide.end < cells_.size() ? std::optional(wide) : std::nullopt;
}

bool BulkPlacer::make(const Draft& draft, std::size_t index, const Edit::Action& action) {
  const auto witnesses = witnesses_.find(index);
  if (is_spent_ || witnesses == witnesses_.end()) return false;
  const auto cells = cells_with(witnesses->second.front());
  if (!cells || cells->end == 0 || cells->end - cells->begin > kMostCellsApart) return false;
  std::vector<HunkEdit> readings = plain_readings(action);
  const std::size_t lines =
      std::ranges::max(readings, {}, [](const HunkEdit& each) { return each.lines.size(); }).lines.size();
  const auto window = with_margin(*cells, lines);
  if (!window) return false;

  // An exact fit beats all else. A looser one must also be weighed against other readings, and the new side.
  const bool sees_all = std::ranges::all_of(witnesses->second, [&](const Witness& witness) {
    const auto others = cells_with(witness);
    return others && (others->end == 0 || (others->begin >= cells->begin && others->end <= cells->end));
  });
  if (!sees_all) readings.resize(1);
  const auto loosest = sees_all                        ? anchor::Strictness::BlankLines
                       : witnesses->second.size() == 2 ? anchor::Strictness::TrailingSpace
                                                       : anchor::Strictness::Exact;
  Snapshot part{draft.base().name, {}};
  for (std::size_t cell = window->begin; cell < window->end; ++cell) part.text += cells_[cell].text;
  Draft excerpt(std::move(part), &draft.language());
  const auto* pair = std::get_if<PairEdit>(&action);
  auto placed = pair != nullptr && pair->substring ? place_substring(excerpt, *pair) : std::nullopt;
  if (!placed) placed = place_on_lines(excerpt, readings, loosest);
  if (!placed || !*placed || (*placed)->empty()) return false;
  take(**placed, window->begin, true);
  return true;
}

void BulkPlacer::take(const ChangeSet& change, std::size_t first_cell, bool is_ahead) {
  is_ahead_ |= is_ahead;
  std::span<const Splice> splices = change.splices();
  for (std::size_t cell = first_cell, begin = 0; !splices.empty();) {
    Cell& first = cells_[cell];
    if (begin + first.text.size() <= splices.front().span.begin && cell + 1 < cells_.size()) {
      begin += cells_[cell++].text.size();
      continue;
    }
    // The cells that a splice runs into join this one, as does the next if the last line break goes.
    const std::size_t changed = cell++;
    const auto takes_next = [&](const Splice& splice) {
      const std::size_t end = begin + first.text.size();
      return splice.span.end > end || (splice.span.end == end && !splice.text.ends_with('\n'));
    };
    ChangeSet local;
    for (; !splices.empty() && (splices.front().span.begin < begin + first.text.size() || cell == cells_.size());
         splices = splices.subspan(1)) {
      for (; cell < cells_.size() && takes_next(splices.front()); ++cell) {
        const Cell next = std::exchange(cells_[cell], {});
        first.text += next.text;
        first.size_in_draft += next.size_in_draft;
      }
      local.append({{splices.front().span.begin - begin, splices.front().span.end - begin}, splices.front().text});
    }
    begin += first.text.size();
    first.text = local.apply(first.text);
    first.skeleton = skeleton_of(first.text);
    first.is_ahead = is_ahead;
    if (!is_ahead) first.size_in_draft = first.text.size();
    is_spent_ |= first.text.size() > kLargestCell || (!first.text.empty() && ending_of(first.text).empty());
    index_cell(changed);
  }
}

void BulkPlacer::follow(const ChangeSet& change) {
  if (!is_spent_) take(change, 0, false);
}

void BulkPlacer::flush(Draft& draft) {
  if (!std::exchange(is_ahead_, false)) return;
  ChangeSet all;
  std::size_t begin = 0;
  for (Cell& cell : cells_) {
    if (std::exchange(cell.is_ahead, false)) {
      const ChangeSet lines = diff_lines(draft.text().substr(begin, cell.size_in_draft), cell.text);
      for (const auto& [span, text] : lines.splices()) all.append({{begin + span.begin, begin + span.end}, text});
    }
    begin += std::exchange(cell.size_in_draft, cell.text.size());
  }
  draft.apply(std::move(all));
}

}  // namespace stet::patch
