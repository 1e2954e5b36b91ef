#include "core/patch/sketch/veto.h"

#include <algorithm>
#include <span>

#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/named_place.h"

namespace stet::patch {
namespace {

bool keeps_away_from(NamedPlace place, std::span<const Step> steps) {
  return place.row != kNoRow && std::ranges::none_of(steps, [&](const Step& step) {
           return step.kind != Step::Kind::Skip && step.file_row <= place.row &&
                  (place.container < step.file_end || place.row <= step.file_end);
         });
}

/// No row of the file is in the block as it is, and one loses a word.
bool only_overwrites(const LineTree& file, const Block& block, std::span<const Step> steps) {
  const auto is_shown = [&](const Step& step) {
    return step.kind == Step::Kind::Match && is_wordy(block[step.row].text);
  };
  const auto loses_a_word = [&](const Step& step) {
    return step.kind == Step::Kind::Delete ||
           (step.kind == Step::Kind::Revise &&
            !std::ranges::includes(names_in(block[step.row].text), names_in(file[step.file_row].text)));
  };
  return std::ranges::none_of(steps, is_shown) && std::ranges::any_of(steps, loses_a_word);
}

/// A new row at the edge of a piece may be meant in place of its neighbour. Where the block changes other rows too,
/// only a statement is in doubt.
bool may_replace_a_neighbour(const LineTree& file, const Block& block, std::span<const Step> steps) {
  const bool only_adds = std::ranges::none_of(steps, &Step::takes_away);
  return std::ranges::any_of(steps, [&](const Step& step) {
    if (step.kind != Step::Kind::Insert || !block.is_outermost(step.row)) return false;
    const std::size_t neighbour = step.file_row - (block.gap(step.row).ends_piece() ? 1 : 0);
    return only_adds ||
           (neighbour < file.size() && file.function_around(neighbour) != kNoRow && !block.is_marked() &&
            file[neighbour].depth == block[step.row].depth + step.shift && !block.tree().nature(step.row).leads());
  });
}

}  // namespace

std::optional<std::string> objection_of_prose(const LineTree& file, const Block& block, const Script& script,
                                              const SketchEdit& sketch) {
  using enum SaidPlace::Relation;
  const std::span steps(script.steps);
  const SaidPlace::Relation relation = sketch.place.relation;
  if (std::ranges::any_of(steps, &Step::takes_away)) {
    if (relation == AtEnd && steps.back().kind == Step::Kind::Skip && !block.is_marked()) {
      return "the block is to go at the end of the file, but reads as a new version of other lines";
    }
    const bool is_elsewhere =
        !sketch.place.name.empty() && keeps_away_from(find_place(file, block, sketch.place), steps);
    if (is_elsewhere || (relation != None && only_overwrites(file, block, steps))) {
      return "the block is said to be added, but reads as a new version of other lines";
    }
  }
  const auto keeps_a_setting = [&](const Step& step) {
    return step.kind == Step::Kind::Skip && block.gap(step.row).kind == Gap::Kind::Seam &&
           file[step.file_row].head != kNoRow && file.nature(file[step.file_row].head).kind == Nature::Kind::Keyed;
  };
  if (sketch.is_said_to_replace &&
      (may_replace_a_neighbour(file, block, steps) || std::ranges::any_of(steps, keeps_a_setting))) {
    return "the block is said to replace or remove something, but does not show what";
  }
  return std::nullopt;
}

}  // namespace stet::patch
