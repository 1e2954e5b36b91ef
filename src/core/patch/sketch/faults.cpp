#include "core/patch/sketch/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/text/code_fence.h"

namespace stet::patch {
namespace {

Refusal fault(RefusalCode code, std::string message) { return {.code = code, .message = std::move(message)}; }

/// What some rows leave open.
struct Balance {
  std::ptrdiff_t braces = 0;
  std::ptrdiff_t fences = 0;

  void add(std::string_view line, int sign) {
    fences += is_backtick_fence(trim(line)) ? 1 : 0;
    if (!is_comment_line(line)) braces += sign * (std::ranges::count(line, '{') - std::ranges::count(line, '}'));
  }
};

/// Only where no syntax check would find it, and only for a piece whose ends are not both the file's.
bool unbalances(const LineTree& file, const Block& block, const Script& script) {
  const outline::Language& language = file.language();
  const bool embeds_code = language.traits.has_macros || language.comment_open == "<!--";
  if (language.structure == outline::Structure::Grammar && !embeds_code) return false;
  Balance balance;
  bool is_ragged = false;
  for (const Step& step : script.steps) {
    if (step.kind == Step::Kind::Match || step.kind == Step::Kind::Skip) continue;
    if (step.takes_row()) balance.add(block[step.row].text, 1);
    for (std::size_t row = step.file_row; row < step.file_end; ++row) balance.add(file[row].text, -1);
    is_ragged |= block.gap(step.row).ends_piece() || (step.takes_row() && block.gap(step.row + 1).ends_piece());
  }
  return is_ragged && (balance.braces != 0 || (language.is_prose() && balance.fences % 2 != 0));
}

/// A row that the script inserts right above a statement which sets the same name anew, and which it only skips.
std::size_t set_twice(const LineTree& file, const Block& block, const Script& script) {
  for (const Step& step : script.steps) {
    if (step.kind != Step::Kind::Insert || step.file_row == file.size() || !block[step.row].text.contains(" = "))
      continue;
    const std::string_view label = block.tree().nature(step.row).label;
    const Row& next = file[step.file_row];
    if (label.empty() || label != file.nature(step.file_row).label || next.depth != block[step.row].depth + step.shift)
      continue;
    const std::string_view statement = file.span(step.file_row, next.end).in(file.text());
    const bool reads_it = statement.find(label) != statement.rfind(label);
    const Step& fate = *std::ranges::upper_bound(script.steps, step.file_row, {}, &Step::file_end);
    if (fate.kind == Step::Kind::Skip && !reads_it && block[step.row].end == block.size()) return step.row;
  }
  return kNoRow;
}

/// A row that the script inserts, although a row with its label stays among the same members.
std::size_t defined_twice(const LineTree& file, const Block& block, const Script& script) {
  const LineTree& tree = block.tree();
  const outline::Traits& traits = file.language().traits;
  const auto step_for = [&](std::size_t file_row) {
    return &*std::ranges::upper_bound(script.steps, file_row, {}, &Step::file_end);
  };
  const auto is_branch = [](const Row& row) { return trim(row.text).starts_with("#el"); };
  if (traits.has_macros && std::ranges::any_of(tree.rows(), is_branch)) return kNoRow;
  std::vector<bool> is_new(block.size());
  for (const Step& step : script.steps) {
    if (step.kind == Step::Kind::Insert) is_new[step.row] = true;
  }
  const auto is_new_block = [&](std::size_t head) {
    const std::size_t last = block[head].end - 1;
    return is_new[head] || (is_new[last] && block[last].closes && block[last].head == head && last + 1 < block.size() &&
                            is_new[last + 1]);
  };
  for (const Step& step : script.steps) {
    if (step.kind != Step::Kind::Insert) continue;
    const Nature& nature = tree.nature(step.row);
    const Row& row = block[step.row];
    const bool is_key = !nature.label.empty() && (file.holds_settings() || row.indent + step.shift == 0);
    const bool may_repeat =
        nature.kind == Nature::Kind::Section || nature.kind == Nature::Kind::Import || traits.is_style_sheet;
    if (!(nature.is_definition() || is_key) || may_repeat || (row.head != kNoRow && is_new_block(row.head))) continue;
    for (const std::size_t other : block.relatives(step.row)) {
      const std::size_t head = file[other].head;
      const Step* const fate = step_for(other);
      const auto is_under = [&](std::size_t parent) {
        return parent < step.file_row &&
               step.file_row +
                       (file[file[parent].end - 1].closes && file[file[parent].end - 1].head == parent ? 1 : 0) <=
                   file[parent].end;
      };
      const bool is_shown_apart = fate->kind == Step::Kind::Match &&
                                  block.piece_of(fate->row) == block.piece_of(step.row) &&
                                  block[fate->row].head != row.head;
      const bool is_sibling =
          file[other].depth == row.depth + step.shift && !is_shown_apart && (head == kNoRow || is_under(head));
      const bool overloads = traits.overloads != outline::Overloads::None && file[other].key != row.key;
      // Where the block shows both, and one is new, it means to have both.
      const bool is_meant = fate->kind == Step::Kind::Match &&
                            (overloads || !nature.is_definition() || tree.lead_of(step.row) < step.row);
      if (is_sibling && fate->kind != Step::Kind::Delete && fate->kind != Step::Kind::Revise && !is_meant)
        return step.row;
    }
  }
  return kNoRow;
}

/// The words next to an elision say where a piece is. If the file has them once and the script writes them anew, the
/// piece may lie elsewhere, and so may not take rows away here.
std::size_t misplaced_context(const Block& block, const Script& script) {
  std::vector<bool> takes_away(block.size());
  for (const Step& step : script.steps) {
    if (step.takes_away() && (step.takes_row() || step.row > 0))
      takes_away[block.piece_of(step.takes_row() ? step.row : step.row - 1)] = true;
  }
  const auto is_beside_elision = [&](std::size_t row) {
    std::size_t above = row;
    while (!block.gap(above).ends_piece() && !is_wordy(block[above - 1].text)) --above;
    std::size_t below = row + 1;
    while (!block.gap(below).ends_piece() && !is_wordy(block[below].text)) ++below;
    return block.gap(above).is_marked() || block.gap(below).is_marked();
  };
  for (const Step& step : script.steps) {
    if (!step.takes_row() || step.kind == Step::Kind::Match || !takes_away[block.piece_of(step.row)]) continue;
    if (block.copies(step.row).size() == 1 && is_wordy(block[step.row].text) && is_beside_elision(step.row))
      return step.row;
  }
  return kNoRow;
}

/// A row of a sketch's piece that deletes, although it has no row that the file has once, and its first and last words
/// are not the file's. It may as well be new code that is like its neighbour.
std::size_t deletes_by_likeness(const Block& block, const Script& script) {
  struct Tally {
    bool deletes = false;
    bool is_held = false;
    const Step* first = nullptr;
    const Step* last = nullptr;
  };
  std::vector<Tally> pieces(block.size());
  for (const Step& step : script.steps) {
    if (step.kind == Step::Kind::Delete && step.row > 0) pieces[block.piece_of(step.row - 1)].deletes = true;
    if (!step.takes_row() || !is_wordy(block[step.row].text)) continue;
    Tally& piece = pieces[block.piece_of(step.row)];
    piece.is_held |= step.kind != Step::Kind::Insert && block.relatives(step.row).size() == 1;
    if (piece.first == nullptr) piece.first = &step;
    piece.last = &step;
  }
  const auto piece = std::ranges::find_if(pieces, [](const Tally& each) {
    return each.deletes && !each.is_held && each.first != nullptr && each.first->kind != Step::Kind::Match &&
           each.last->kind != Step::Kind::Match;
  });
  return block.is_marked() && piece != pieces.end() ? piece->first->row : kNoRow;
}

}  // namespace

std::optional<Refusal> unsure_removal(const Block& block, const Script& script) {
  if (const std::size_t row = misplaced_context(block, script); row != kNoRow) {
    return fault(RefusalCode::NoAnchor, fmt::format("the file has {} in another place than the lines that would go",
                                                    visible(trim(block[row].text))));
  }
  if (const std::size_t row = deletes_by_likeness(block, script); row != kNoRow) {
    return fault(RefusalCode::NoAnchor, fmt::format("the piece with {} only resembles the lines that would go",
                                                    visible(trim(block[row].text))));
  }
  return std::nullopt;
}

std::optional<Refusal> fault_of(const LineTree& file, const Block& block, const Script& script) {
  const auto piece = [&](std::size_t row) {
    return "the piece that starts " + visible(trim(block[block.piece_of(row)].text));
  };
  if (script.unplaced != kNoRow)
    return fault(RefusalCode::NoAnchor, "the file has no line that places " + piece(script.unplaced));
  if (script.loose_end != kNoRow) {
    return fault(RefusalCode::NoAnchor, fmt::format("{} would be written again, apart from where the file has it",
                                                    visible(trim(block[script.loose_end].text))));
  }
  if (const std::size_t row = std::min(defined_twice(file, block, script), set_twice(file, block, script));
      row != kNoRow) {
    return fault(RefusalCode::Ambiguous, fmt::format("as the block would be merged, the file would define {} twice",
                                                     visible(block.tree().nature(row).label)));
  }
  if (script.is_torn || unbalances(file, block, script)) {
    return fault(RefusalCode::Ambiguous,
                 "as the block would be merged, a bracket, a fence or an indented line would have no partner, or a "
                 "line would follow a `return`");
  }
  const bool removes =
      std::ranges::any_of(script.steps, [](const Step& step) { return step.kind == Step::Kind::Delete; });
  std::vector<std::size_t> matches(block.size() + 1);
  std::vector<bool> is_new(block.size());
  std::vector<bool> skips(block.size() + 1);
  for (const Step& step : script.steps) {
    if (step.kind == Step::Kind::Insert) is_new[step.row] = true;
    if (step.kind == Step::Kind::Skip) skips[step.row] = true;
    if (step.kind <= Step::Kind::Revise && is_wordy(block[step.row].text)) ++matches[block.piece_of(step.row)];
  }
  for (std::size_t row = 0; row <= block.size(); ++row) {
    const Gap& gap = block.gap(row);
    const bool is_comment = row < block.size() && is_new[row] && block.tree().nature(row).kind == Nature::Kind::Comment;
    const bool stands_alone =
        is_comment && (row + 1 == block.size() || !is_new[row + 1] || !block.tree().blanks_above(row + 1).empty());
    const std::string_view note = stands_alone && !removes ? trim(block[row].text) : gap.note;
    if (is_removal_note(note))
      return fault(RefusalCode::NoAnchor, fmt::format("{} does not show which lines are to go", visible(note)));
    if (row == 0) continue;
    const std::size_t head = block.tree().opens(row - 1) ? row - 1 : block[row - 1].head;
    const bool is_in_new_block = head != kNoRow && is_new[head] && block[head].depth >= 0 &&
                                 (gap.indent > block[head].indent || head == row - 1) &&
                                 (block[head].end > row || row == block.size() || gap.indent > block[head].indent);
    if (gap.is_marked() && (is_in_new_block ? !skips[row] || block[head].end > row
                                            : gap.kind == Gap::Kind::Hint && !skips[row] && row < block.size())) {
      return fault(RefusalCode::Elision,
                   fmt::format("{} stands for lines that the file does not have there", visible(gap.note)));
    }
    // One line in the midst of new ones may be the file's by chance.
    const std::size_t first = block.piece_of(row - 1);
    if (gap.ends_piece() && is_new[first] && is_new[row - 1] && matches[first] == 1 && !block.is_known(first) &&
        row - first > 3) {
      const auto is_definition = [&](const Step& step) {
        return step.kind <= Step::Kind::Revise && step.row >= first && step.row < row &&
               block.tree().nature(step.row).is_definition();
      };
      if (std::ranges::none_of(script.steps, is_definition) && block[first].head == kNoRow && !block.is_marked()) {
        return fault(RefusalCode::NoAnchor, "the file has too few lines that place " + piece(first));
      }
    }
  }
  return std::nullopt;
}

}  // namespace stet::patch
