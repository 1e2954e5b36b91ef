#include "core/patch/sketch/veto.h"

#include <algorithm>
#include <span>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/named_place.h"
#include "core/text/code_fence.h"

namespace stet::patch {
namespace {

bool keeps_away_from(NamedPlace place, std::span<const Step> steps) {
  return place.row != kNoRow && std::ranges::none_of(steps, [&](const Step& step) {
           return step.kind != Step::Kind::Skip && step.file_row <= place.row &&
                  (place.container < step.file_end || place.row <= step.file_end);
         });
}

/// A row of the file loses a word, at the edge of a piece or with no rare row above it there.
bool overwrites_unheld(const LineTree& file, const Block& block, std::span<const Step> steps) {
  bool is_held = false;
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::Skip || step.kind == Step::Kind::Insert) {
      is_held &= step.kind == Step::Kind::Insert;
      continue;
    }
    const bool loses_a_word =
        step.kind == Step::Kind::Delete ||
        !std::ranges::includes(names_in(block[step.row].text), names_in(file[step.file_row].text));
    const bool is_definition =
        step.takes_row() && block.tree().nature(step.row).is_definition() && block.is_known(step.row);
    const bool is_at_edge =
        step.takes_row() && block.is_outermost(step.row) && block.tree().function_around(step.row) == kNoRow;
    if (step.takes_away() && loses_a_word && !is_definition && (!is_held || is_at_edge)) return true;
    is_held |= is_definition || (step.takes_row() && block.relatives(step.row).size() == 1 &&
                                 !is_backtick_fence(trim(block[step.row].text)));
  }
  return false;
}

/// Rows go, and the block repeats no row of the file but the heads and ends of blocks.
bool shows_only_new_rows(const LineTree& file, std::span<const Step> steps) {
  const auto is_repeated = [&](const Step& step) {
    return step.kind == Step::Kind::Match && !file[step.file_row].closes && !file.opens(step.file_row);
  };
  return std::ranges::count(steps, Step::Kind::Delete, &Step::kind) > 0 && std::ranges::none_of(steps, is_repeated);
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

bool strays_from(const LineTree& file, std::size_t container, const Script& script) {
  return container != kNoRow && std::ranges::none_of(script.steps, [&](const Step& step) {
           return step.kind != Step::Kind::Skip && container < step.file_end && step.file_row < file[container].end;
         });
}

std::optional<std::string> objection_of_prose(const LineTree& file, const Block& block, const Script& script,
                                              const SketchEdit& sketch) {
  using enum SaidPlace::Relation;
  const std::span steps(script.steps);
  const SaidPlace::Relation relation = sketch.place.relation;
  if (strays_from(file, class_named(file, block, sketch.place), script))
    return "the block reads as a part of another class than the one that is named";
  if (std::ranges::any_of(steps, &Step::takes_away)) {
    if (relation == AtEnd && steps.back().kind == Step::Kind::Skip && !block.is_marked()) {
      return "the block is to go at the end of the file, but reads as a new version of other lines";
    }
    const bool is_elsewhere =
        !sketch.place.name.empty() && keeps_away_from(find_place(file, block, sketch.place), steps);
    if (is_elsewhere ||
        (relation != None && (overwrites_unheld(file, block, steps) || shows_only_new_rows(file, steps)))) {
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
