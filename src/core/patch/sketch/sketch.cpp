#include "core/patch/sketch/sketch.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/syntax.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/new_side.h"
#include "core/patch/placing/quotes.h"
#include "core/patch/sketch/alignment.h"
#include "core/patch/sketch/costs.h"
#include "core/patch/sketch/damage.h"
#include "core/patch/sketch/faults.h"
#include "core/patch/sketch/named_place.h"
#include "core/patch/sketch/omissions.h"
#include "core/patch/sketch/veto.h"
#include "core/patch/sketch/whole_file.h"
#include "core/patch/sketch/writing.h"
#include "core/text/diff.h"
#include "core/text/fold.h"
#include "core/text/hunks.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

constexpr std::string_view kShowNeighbours =
    "Start and end each piece with two unchanged lines of the file, and put a comment such as `... existing code ...` "
    "wherever lines are left out. Or send a SEARCH/REPLACE block.";

/// One way to read the block.
struct Contender {
  const Block* block = nullptr;
  Script script;
  ChangeSet change;
  std::optional<Refusal> fault;
};

struct PieceTally {
  std::size_t rows_taken = 0;
  bool is_held = true;              ///< Its first and last rows are matched.
  bool ends_in_a_likeness = false;  ///< Its last words are in a block with a new head, and only resemble the file's.
};

/// By the first row of each piece.
std::map<std::size_t, PieceTally> tally_pieces(const LineTree& file, const Block& block, const Script& script) {
  std::map<std::size_t, PieceTally> pieces;
  for (const Step& step : script.steps) {
    if (step.kind == Step::Kind::Skip) continue;
    PieceTally& piece = pieces[block.piece_of(step.takes_row() ? step.row : step.row - 1)];
    if (step.takes_away()) piece.rows_taken += step.file_end - step.file_row;
    if (step.takes_row() && is_wordy(block[step.row].text)) {
      const std::size_t head = block[step.row].head;
      piece.ends_in_a_likeness = step.kind == Step::Kind::Revise && head != kNoRow &&
                                 head >= block.piece_of(step.row) && !block.is_known(head);
    }
    if (!step.takes_row() || !block.is_outermost(step.row) || step.kind == Step::Kind::Match) continue;
    // To insert a row next to its twin gives the same text as to match the twin.
    const std::size_t twin = step.file_row - (block.gap(step.row).ends_piece() ? 0 : 1);
    piece.is_held &= step.kind == Step::Kind::Insert && twin < file.size() && file[twin].key == block[step.row].key &&
                     !is_wordy(file[twin].text);
  }
  return pieces;
}

/// For two lines that fold alike: whether the second has only lost typography, or a hard break.
bool is_flattened(std::string_view real, std::string_view written, const outline::Language& language) {
  if (is_blank(real) || indent_of(real) != indent_of(written)) return false;
  if (trim_end(real) == written) return language.is_prose() && real.ends_with("  ");
  const auto marks = [](std::string_view line) { return std::ssize(line) - std::ranges::count_if(line, is_ascii); };
  return marks(written) < marks(real) && std::ranges::count(trim(real), ' ') <= std::ranges::count(trim(written), ' ');
}

/// A whole new text, with the file's bytes in each line that it only flattens.
std::string unflattened(const LineTree& file, std::string_view text) {
  std::vector<std::string_view> before = split_lines(file.text());
  std::vector<std::string_view> after = split_lines(text);
  for (auto* lines : {&before, &after}) std::ranges::transform(*lines, lines->begin(), without_ending);
  const auto folded = [](std::span<const std::string_view> lines) {
    std::vector<std::string> all;
    std::ranges::transform(lines, std::back_inserter(all), fold);
    return all;
  };
  const std::vector<std::string> old_keys = folded(before);
  const std::vector<std::string> new_keys = folded(after);
  const std::vector<std::string_view> old_items(old_keys.begin(), old_keys.end());
  const std::vector<std::string_view> new_items(new_keys.begin(), new_keys.end());
  std::size_t old_at = 0;
  std::size_t new_at = 0;
  const auto restore_up_to = [&](std::size_t end) {
    for (; new_at < end; ++old_at, ++new_at) {
      if (is_flattened(before[old_at], after[new_at], file.language())) after[new_at] = before[old_at];
    }
  };
  for (const DiffRun& run : diff_items(old_items, new_items)) {
    restore_up_to(run.new_begin);
    old_at = run.old_end;
    new_at = run.new_end;
  }
  restore_up_to(after.size());
  std::string restored;
  for (const std::string_view line : after) restored.append(line).push_back('\n');
  return restored;
}

/// What the reader makes of a block. With a refusal, the changes are those to choose from.
struct Verdict {
  std::vector<ChangeSet> changes;
  std::optional<Refusal> refusal;
  std::vector<Span> doubted;  ///< If any, the refusal is only that the first change deletes these.
};

class SketchReader {
 public:
  SketchReader(Draft& draft, const LineTree& file, const SketchEdit& sketch)
      : draft_(draft), file_(file), sketch_(sketch) {}

  Verdict read(std::string_view text) {
    const Block& block = blocks_.emplace_back(text, file_, Hints::AsElisions);
    if (sketch_.claim == SketchEdit::Claim::Declared || file_.size() == 0) {
      const bool elides = block.has_hints() ? Block(text, file_, Hints::AsText).is_marked() : block.is_marked();
      if (!elides) return {{as_declared_file(text)}};
    }
    if (block.size() == 0 || file_.size() == 0) {
      return refusal(RefusalCode::NoAnchor, block.size() == 0 ? "the block has no text to merge"
                                                              : "the file is empty, so nothing can be left out");
    }
    const std::vector<Contender> all = contenders(text, block);
    if (all.empty())
      return refusal(RefusalCode::Limit, "the block and the file are too long and too unlike to be compared");
    if (sketch_.caveat == SketchEdit::Caveat::MayBeExample) return as_possible_example(all.front());
    if (sketch_.caveat == SketchEdit::Caveat::MayBeLinesToRemove) return as_possible_removal(all.front());
    Verdict verdict = judge(block, all);
    const auto sorted = verdict.refusal ? block.in_order_of_file() : std::nullopt;
    if (!sorted) return verdict;
    const Block& in_order = blocks_.emplace_back(*sorted, file_, Hints::AsElisions);
    const std::vector<Contender> others = contenders(*sorted, in_order);
    if (others.empty() || others.front().script.cost > all.front().script.cost) return verdict;
    Verdict second = judge(in_order, others);
    return second.refusal ? verdict : second;
  }

 private:
  static Verdict refusal(RefusalCode code, std::string message, std::vector<ChangeSet> changes = {}) {
    return {std::move(changes), refused(code, std::move(message), std::string(kShowNeighbours)).error()};
  }

  [[nodiscard]] std::vector<Contender> aligned(const Block& block, Evidence evidence) const {
    std::vector<Contender> all;
    for (Script& script : align(file_, block, find_place(file_, block, sketch_.place), evidence)) {
      script.cost += block.cost_of_hints();
      ChangeSet change = change_of(file_, block, script);
      auto fault = fault_of(file_, block, script);
      all.push_back({&block, std::move(script), std::move(change), std::move(fault)});
    }
    return all;
  }

  /// A reading that takes less away from some piece, and whose ends the file supports no less.
  [[nodiscard]] std::optional<ChangeSet> second_opinion(const Contender& best) const {
    const std::vector<Step>& steps = best.script.steps;
    if (std::ranges::none_of(steps, &Step::takes_away) || std::ranges::count(steps, Step::Kind::Skip, &Step::kind) == 0)
      return std::nullopt;
    const auto pieces = tally_pieces(file_, *best.block, best.script);
    std::vector<Contender> others = aligned(*best.block, Evidence::EndsOfPieces);
    for (Contender& other : others) {
      if (other.fault || other.change == best.change || !is_close(others.front(), other)) continue;
      const auto doubles = [&](const Step& step) {
        return step.kind == Step::Kind::Insert && best.block->tree().nature(step.row).kind == Nature::Kind::Function &&
               best.block->namesakes(step.row).size() == 1;
      };
      if (std::ranges::any_of(other.script.steps, doubles)) continue;
      const auto spares = [&](const auto& piece) {
        const PieceTally& first = pieces.at(piece.first);
        return (piece.second.is_held || first.ends_in_a_likeness) && piece.second.rows_taken < first.rows_taken;
      };
      if (std::ranges::any_of(tally_pieces(file_, *best.block, other.script), spares) && parses(other))
        return std::move(other.change);
    }
    return std::nullopt;
  }

  static bool is_close(const Contender& a, const Contender& b) { return b.script.cost < a.script.cost + cost::kMargin; }

  [[nodiscard]] bool parses(const Contender& each) const {
    const auto problem = outline::check_syntax(file_.language(), file_.text(), each.change);
    return !problem || problem->warning_only;
  }

  /// Cheapest first, each with other bytes.
  std::vector<Contender> contenders(std::string_view text, const Block& first, Evidence evidence) {
    std::vector<const Block*> blocks{&first};
    if (first.has_hints()) blocks.push_back(&blocks_.emplace_back(text, file_, Hints::AsText));
    std::vector<Contender> all;
    for (const Block* block : blocks) {
      std::ranges::move(aligned(*block, evidence), std::back_inserter(all));
    }
    std::ranges::stable_sort(all, {}, [](const Contender& each) { return each.script.cost; });
    for (std::size_t at = all.size(); at-- > 1;) {
      const auto is_twin = [&](const Contender& other) { return other.change == all[at].change; };
      if (std::ranges::any_of(std::span(all).first(at), is_twin))
        all.erase(all.begin() + static_cast<std::ptrdiff_t>(at));
    }
    return all;
  }

  std::vector<Contender> contenders(std::string_view text, const Block& block) {
    std::vector<Contender> all = contenders(text, block, Evidence::AllRows);
    // Two rows that the file has once say where a piece ends, however much of it is like other rows.
    const bool misses_an_end =
        !all.empty() && all[0].script.loose_end != kNoRow && all[0].block->is_firm_end(all[0].script.loose_end);
    return misses_an_end ? contenders(text, block, Evidence::EndsOfPieces) : all;
  }

  /// It is one if it changes nothing, or has nothing to do with the file's lines.
  Verdict as_possible_example(const Contender& best) {
    if (best.change.empty() && sketch_.is_said_to_replace) return as_possible_removal(best);
    if (!best.change.empty() && best.script.cost < cost::kUnplaced - cost::kMargin) {
      return refusal(RefusalCode::Ambiguous, "the block may be an edit or an example", {best.change, ChangeSet()});
    }
    draft_.notices.push_back(fmt::format("the block that starts {} seems to be an example, and was skipped",
                                         visible(trim((*best.block)[0].text))));
    return {{ChangeSet()}};
  }

  [[nodiscard]] Verdict as_possible_removal(const Contender& best) const {
    std::vector<ChangeSet> changes;
    const auto is_new = [](const Step& step) { return step.takes_row() && step.kind != Step::Kind::Match; };
    if (!best.block->is_marked() && std::ranges::none_of(best.script.steps, is_new))
      changes.push_back(removal_of_matches(file_, best.script));
    if (!best.change.empty() && !best.fault) changes.push_back(best.change);
    return refusal(RefusalCode::Ambiguous, "the block may be the lines to remove, or the lines around them",
                   std::move(changes));
  }

  Verdict judge(const Block& block, std::vector<Contender> all) {
    const auto strays = [&, named = class_named(file_, block, sketch_.place)](const Contender& each) {
      return strays_from(file_, named, each.script);
    };
    if (!std::ranges::all_of(all, strays)) std::erase_if(all, strays);
    const Contender cheapest = all.front();
    const bool has_more = all.size() >= kMostScripts && is_close(cheapest, all.back());
    // A reading that would be refused anyway is no rival. The grammar is asked only when lines do not settle it.
    const auto is_broken = [](const Contender& each) {
      return each.fault && each.fault->code != RefusalCode::NoAnchor;
    };
    std::erase_if(all, is_broken);
    if (all.size() > 1 && is_close(all[0], all[1])) {
      const auto broken = std::ranges::stable_partition(all, [&](const Contender& each) { return parses(each); });
      if (broken.begin() != all.begin() && is_close(cheapest, all.front())) all.erase(broken.begin(), broken.end());
      std::ranges::stable_sort(all, {}, [](const Contender& each) { return each.script.cost; });
    }
    if (all.empty() || !is_close(cheapest, all.front()))
      return unless_whole(block, refusal(cheapest.fault->code, cheapest.fault->message));
    const Contender& best = all.front();
    if (best.fault) {
      // A piece that no row places fits anywhere, so its readings are worth showing only if it is a whole thing.
      const std::size_t row = best.script.unplaced == kNoRow ? best.script.loose_end : best.script.unplaced;
      const Nature& head = best.block->tree().nature(row == kNoRow ? 0 : best.block->piece_of(row));
      const bool offers = head.is_definition() || head.kind == Nature::Kind::Import ||
                          std::ranges::any_of(best.script.steps, &Step::takes_away);
      return unless_whole(block, refusal(best.fault->code, best.fault->message,
                                         offers ? std::vector{best.change} : std::vector<ChangeSet>()));
    }
    if (has_more && all.size() == 1)
      return refusal(RefusalCode::Ambiguous, "the block can be read in many ways", {best.change});
    if (all.size() > 1 && (is_close(best, all[1]) || has_more) && !is_as_said(*best.block, best.change)) {
      const auto omissions = omissions_of(file_, *best.block, best.script);
      const ChangeSet other =
          omissions.empty() ? all[1].change : change_of(file_, *best.block, keeping(best.script, omissions));
      return unless_whole(block,
                          refusal(RefusalCode::Ambiguous, "the block can be read in two ways", {best.change, other}));
    }
    if (auto other = second_opinion(best)) {
      return refusal(RefusalCode::Ambiguous, "the block may replace lines, or be new lines like them",
                     {best.change, std::move(*other)});
    }
    if (const auto doubt = unsure_removal(*best.block, best.script))
      return refusal(doubt->code, doubt->message, {best.change});
    return checked(best);
  }

  /// The clear winner, unless it deletes what is only not shown, or the block may be the whole file, or the prose
  /// says otherwise.
  Verdict checked(const Contender& best) {
    const Block& block = *best.block;
    if (const auto omissions = omissions_of(file_, block, best.script); !omissions.empty()) {
      Verdict verdict = refusal(omissions[0].code, omissions[0].message,
                                {best.change, change_of(file_, block, keeping(best.script, omissions))});
      for (const Omission& each : omissions) {
        const Span span = file_.span(each.begin, each.end);
        verdict.refusal->candidates.push_back(draft_.candidate(span));
        if (omissions[0].code == RefusalCode::Fragment) verdict.doubted.push_back(span);
      }
      return verdict;
    }
    switch (extent_of(file_, block, best.script, sketch_)) {
      case Extent::Whole:
        return {{as_whole_file(block)}};
      case Extent::MayBeWhole:
        return refusal(
            RefusalCode::Fragment,
            "the block may be the whole file or a part of it, and the lines that it lacks may or may not stay",
            {best.change, as_whole_file(block)});
      case Extent::Most:
        draft_.notices.emplace_back("the block does not reach both ends of the file, so the lines beyond it were kept");
        break;
      case Extent::Part:
        break;
    }
    if (best.change.empty() && sketch_.is_said_to_replace && !block.is_marked()) return as_possible_removal(best);
    if (best.change.empty()) {
      const Step& first = *std::ranges::find_if(best.script.steps, &Step::takes_row);
      return {
          {},
          refused_at(draft_, file_.span(first.file_row, first.file_end), RefusalCode::AlreadyApplied,
                     "the file already has every line of the sketch",
                     "Leave this edit out. To delete lines, show the lines above and below them, next to each other.")
              .error()};
    }
    if (const auto objection = objection_of_prose(file_, block, best.script, sketch_))
      return refusal(RefusalCode::Ambiguous, *objection, {best.change});
    return {{best.change}};
  }

  /// Its writer may count on every byte, and so is told of those that were not written.
  ChangeSet as_declared_file(std::string_view text) {
    const Span all{0, file_.text().size()};
    ChangeSet written = replace_lines(file_.text(), all, text, Slips::Written);
    ChangeSet change = replace_lines(file_.text(), all, unflattened(file_, text), Slips::Written);
    if (change.empty() || change == written) return written;
    draft_.notices.emplace_back("lines that only lost typography or a hard break were kept as they were");
    return change;
  }

  [[nodiscard]] ChangeSet as_whole_file(const Block& block) const {
    const Span all{0, file_.text().size()};
    ChangeSet change = replace_lines(file_.text(), all, unflattened(file_, block.tree().text()), Slips::Forgiven);
    return change.empty() ? replace_lines(file_.text(), all, block.tree().text(), Slips::Written) : change;
  }

  /// A block that the prose calls the whole file can be chosen as that, however little it has of it.
  [[nodiscard]] Verdict unless_whole(const Block& block, Verdict verdict) const {
    if (!is_said_to_be_whole(block) || (!verdict.changes.empty() && is_as_said(block, verdict.changes.front())))
      return verdict;
    verdict.changes.resize(std::min<std::size_t>(verdict.changes.size(), 1));
    verdict.changes.push_back(as_whole_file(block));
    return verdict;
  }

  [[nodiscard]] bool is_said_to_be_whole(const Block& block) const {
    return sketch_.claim == SketchEdit::Claim::Described && !block.is_marked();
  }

  /// The prose calls the block the whole file, and `change` makes it that.
  [[nodiscard]] bool is_as_said(const Block& block, const ChangeSet& change) const {
    return is_said_to_be_whole(block) && change.apply(file_.text()) == as_whole_file(block).apply(file_.text());
  }

  Draft& draft_;
  const LineTree& file_;
  const SketchEdit& sketch_;
  std::deque<Block> blocks_;
};

Reading reading_of(std::string_view text, const ChangeSet& change, std::size_t number) {
  constexpr std::size_t kLongestDiff = 20'000;
  return {number, shortened(unified_form(hunks_of(text, LineIndex(text), change)), kLongestDiff)};
}

}  // namespace

Placed place_sketch(Draft& draft, const SketchEdit& sketch, ReadingChoices& choices) {
  const LineTree file(draft.text(), draft.language());
  if (sketch.claim != SketchEdit::Claim::Declared && file.size() > 0) {
    if (const auto hunk = as_signed_hunk(sketch.text, file)) return place_hunk(draft, *hunk);
  }
  Verdict verdict = SketchReader(draft, file, sketch).read(without_padding(sketch.text, file));
  if (!verdict.refusal) return unless_it_remarks(draft, std::move(verdict.changes.front()));
  const std::size_t first = choices.offered + 1;
  choices.offered += verdict.changes.size();
  for (std::size_t at = 0; at < verdict.changes.size(); ++at) {
    if (std::ranges::count(choices.chosen, first + at) > 0) {
      choices.taken.push_back(first + at);
      return std::move(verdict.changes[at]);
    }
    verdict.refusal->readings.push_back(reading_of(draft.text(), verdict.changes[at], first + at));
  }
  if (verdict.doubted.empty()) return std::unexpected(std::move(*verdict.refusal));
  for (const Span span : verdict.doubted) draft.doubt(span, *verdict.refusal);
  return std::move(verdict.changes.front());
}

}  // namespace stet::patch
