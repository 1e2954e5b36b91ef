#include "core/patch/sketch/sketch.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/new_side.h"
#include "core/patch/placing/quotes.h"
#include "core/patch/sketch/anchors.h"
#include "core/patch/sketch/damage.h"
#include "core/patch/sketch/layout.h"
#include "core/patch/sketch/omissions.h"
#include "core/patch/sketch/overloads.h"
#include "core/patch/sketch/whole_file.h"
#include "core/text/code_fence.h"

namespace stet::patch {
namespace {

constexpr std::string_view kMarkGaps =
    "Put a comment such as `... existing code ...` wherever lines are left out. To delete lines, send a SEARCH/REPLACE "
    "block.";

constexpr std::string_view kSayWhatItIs =
    "If the block is the whole file, write \"Here is the full file\" above it. Otherwise send SEARCH/REPLACE blocks.";

/// Slips in a sketch are forgiven, unless they are all that it changes.
ChangeSet replace_forgivingly(std::string_view text, Span span, std::string_view block) {
  ChangeSet change = replace_lines(text, span, block, Slips::Forgiven);
  return change.empty() ? replace_lines(text, span, block, Slips::Written) : change;
}

/// The blank lines that the file puts above its definitions of this depth.
std::string usual_gap(const Sheet& sheet, std::size_t depth) {
  std::size_t lines = 1;
  for (const Definition& each : sheet.definitions()) {
    const std::size_t row = each.rows.begin;
    if (row == 0 || depth_of(sheet[row]) != depth) continue;
    lines = std::max(lines, split_lines(sheet.span({row - 1, row + 1}).in(sheet.text())).size() - 2);
  }
  std::string gap(std::min<std::size_t>(lines, 2), '\n');
  return gap;
}

/// A new definition at either end of a piece is set off from the row next to it.
ChangeSet change_for(const Sheet& sheet, const PlacedPiece& placed, Slips slips) {
  const auto& [piece, rows, anchored] = placed;
  const std::string_view text = sheet.text();
  const auto own = definitions_in(piece, sheet.language());
  const auto is_new = [&](const Definition& each) {
    return sheet.rows_with(piece.rows[each.head].key).empty() || rows.size() == 0;
  };
  const bool starts_new =
      !own.empty() && own.front().rows.begin == 0 && is_new(own.front()) &&
      (rows.size() == 0 || declared_name(sheet[rows.begin]).empty() || own.front().rows.end < piece.size());
  const std::size_t above = rows.begin > 0 ? sheet.span({rows.begin - 1, rows.begin}).end : 0;
  const std::size_t below = rows.end < sheet.size() ? sheet.span({rows.end, rows.end + 1}).begin : text.size();
  const bool goes_below = starts_new && rows.begin > 0;
  Span span = rows.size() > 0 ? sheet.span(rows) : goes_below ? Span{above, above} : Span{below, below};
  std::string block = piece.text();
  const bool is_unanchored = rows.size() == 0 || (anchored.size() == 0 && is_closer(sheet[rows.begin]));
  if (goes_below && is_unanchored && span.begin == above &&
      !(is_opener(sheet[rows.begin - 1]) && !sheet.language().is_prose())) {
    block.insert(0, usual_gap(sheet, depth_of(piece[0])));
  }
  if (starts_new && rows.size() == 0 && span.end == below && rows.end < sheet.size() && !is_closer(sheet[rows.end])) {
    block += usual_gap(sheet, depth_of(piece[0]));
  }
  return replace_lines(text, span, block, slips);
}

void doubt_gaps(Draft& draft, const Sheet& sheet, const Piece& block, Rows spanned) {
  for (const Rows gap : unmarked_gaps(sheet, block, spanned)) {
    draft.doubt(sheet.span(gap), refused(RefusalCode::Fragment,
                                         "the block leaves out these lines, and does not say whether they are to stay",
                                         std::string(kSayWhatItIs))
                                     .error());
  }
}

/// Whether the change leaves a fence or a brace open that was not, where no syntax check would refuse that.
bool unbalances(const Sheet& sheet, const ChangeSet& change) {
  const outline::Language& language = sheet.language();
  const bool is_checked = language.structure == outline::Structure::Grammar && !language.traits.has_macros;
  if (is_checked || (!language.is_prose() && language.comment_open != "/*")) return false;
  const auto balance = [&](std::string_view text) {
    if (!language.is_prose()) return std::ranges::count(text, '{') - std::ranges::count(text, '}');
    return std::ranges::count_if(split_lines(text), [](auto line) { return is_backtick_fence(trim(line)); }) % 2;
  };
  return balance(sheet.text()) == 0 && balance(change.apply(sheet.text())) != 0;
}

bool shows_every_key(const Sheet& sheet, const PlacedPiece& placed) {
  std::set<std::string_view> keys;
  const auto key_of = [](std::string_view row) { return row.substr(0, row.find_first_of(":,")); };
  for (const Piece::Row& row : placed.piece.rows) keys.insert(key_of(row.key));
  for (std::size_t row = placed.replaced.begin; row < placed.replaced.end; ++row) {
    if (!keys.contains(key_of(sheet.key(row)))) return false;
  }
  return true;
}

/// Takes off the braces around some members of a JSON file, if they show all that the file has under those keys.
void unwrap_members(Draft& draft, const Sheet& sheet, Piece& piece) {
  if (!sheet.language().traits.is_json || piece.size() < 4 || sheet.size() < 3 || piece.rows[0].key != "{" ||
      piece.rows.back().key != "}") {
    return;
  }
  Piece inner = piece;
  inner.rows.assign(piece.rows.begin() + 1, piece.rows.end() - 1);
  const auto placed = lay_out(draft, sheet, {inner});
  if (!placed || placed->front().replaced.size() == 0) return;
  const Rows rows = placed->front().replaced;
  const bool is_one_member = sheet.next_within(rows.begin + 1, depth_of(sheet[1])) + 1 == rows.end;
  if (is_one_member && depth_of(sheet[rows.begin]) == depth_of(sheet[1]) &&
      inner.rows[0].key == sheet.key(rows.begin) && shows_every_key(sheet, placed->front())) {
    piece = std::move(inner);
  }
}

/// Whether the block is all of the file, once what the prose says is gone has been taken out.
bool is_whole_but_for_removals(const Sheet& sheet, const Piece& block, const SketchEdit& sketch) {
  auto rest = without_named(sheet, block, sketch.said_removed);
  if (!rest || is_blank(*rest)) return false;
  const Draft shorter(Snapshot{.text = std::move(*rest)}, &sheet.language());
  const Sheet rows(shorter.text(), sheet.language());
  return lines_up(shorter, sketch.text) && unmarked_gaps(rows, block, {0, rows.size()}).empty();
}

/// A new at-rule of a style sheet repeats the selectors that it overrides.
bool wraps_rules(const Sheet& sheet, const PlacedPiece& placed) {
  const std::string& head = placed.piece.rows[0].key;
  return head.starts_with('@') && head.ends_with('{') && sheet.language().traits.is_style_sheet &&
         placed.replaced.size() > 0 && !sheet.key(placed.replaced.begin).starts_with('@') && placed.anchored.size() > 0;
}

class SketchMerger {
 public:
  SketchMerger(Draft& draft, const Sheet& sheet) : draft_(draft), sheet_(sheet) {}

  Placed merge(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      if (piece.rows.empty()) return unplaced_removal(piece);
      if (const auto name = doubled_function(piece, sheet_)) {
        return refused(RefusalCode::Ambiguous, fmt::format("the block has two versions of {}", visible(*name)),
                       "Send only the new one.");
      }
    }
    std::vector<PlacedPiece> placed = STET_TRY(lay_out(draft_, sheet_, pieces));
    std::vector<Piece> finer;
    for (const PlacedPiece& each : placed) {
      const auto parts = STET_TRY(parts_to_merge(each));
      finer.insert(finer.end(), parts.begin(), parts.end());
    }
    if (finer.size() > pieces.size()) placed = STET_TRY(lay_out(draft_, sheet_, finer));
    for (PlacedPiece& each : placed) {
      STET_TRY(check_overloads(each));
      STET_TRY(check_reach(each));
      doubt_passed_members(each);
      restore_comma(each);
    }
    ChangeSet change = STET_TRY(change_for_all(placed));
    const auto is_firm = [&](const PlacedPiece& each) { return firm_anchors(each.piece, sheet_).has_value(); };
    if (!std::ranges::all_of(placed, is_firm) && unbalances(sheet_, change)) {
      return refused(RefusalCode::Ambiguous, "as the sketch would be merged, a brace or a fence would have no partner",
                     std::string(kShowNeighbours));
    }
    if (const Definition* twin = defined_twice(sheet_, placed, change)) {
      return refused_at(
          draft_, sheet_.span({twin->head, twin->head + 1}), RefusalCode::Ambiguous,
          fmt::format("as the sketch would be merged, the file would define {} twice", visible(twin->name)),
          std::string(kMarkGaps));
    }
    if (placed.front().piece.is_all_there_is()) STET_TRY(check_unmarked(placed.front(), change));
    if (!change.empty()) return change;
    return refused_at(draft_, sheet_.span(placed.front().replaced), RefusalCode::AlreadyApplied,
                      "the file already has every line of the sketch",
                      "Leave this edit out. To delete lines, show the lines above and below them, next to each other.");
  }

 private:
  static std::unexpected<Refusal> unplaced_removal(const Piece& piece) {
    return refused(RefusalCode::NoAnchor,
                   fmt::format("{} does not show which lines are to go", visible(piece.removal_note)),
                   "Show the lines above and below them, next to each other, or send a SEARCH/REPLACE block.");
  }

  std::expected<void, Refusal> check_overloads(const PlacedPiece& placed) {
    const auto head = doubtful_overload(placed, sheet_);
    if (!head) return {};
    return refused_at(
        draft_, sheet_.span({*head, *head + 1}), RefusalCode::Ambiguous,
        fmt::format("the sketch's {} has other parameters than this one, so it may replace it or overload it",
                    visible(declared_name(sheet_[*head]))),
        "To add an overload, show this function too. To replace it, send a SEARCH/REPLACE block.");
  }

  std::expected<void, Refusal> check_reach(const PlacedPiece& placed) {
    if (const auto tail = unshown_tail(sheet_, placed)) {
      return refused_at(draft_, sheet_.span(*tail), RefusalCode::Fragment,
                        "the block has a function without these last lines, and does not say whether they are to stay",
                        std::string(kMarkGaps));
    }
    if (!wraps_rules(sheet_, placed)) return {};
    return refused_at(draft_, sheet_.span(placed.replaced), RefusalCode::Ambiguous,
                      fmt::format("{} may replace these rules or be added to them", visible(placed.piece.rows[0].key)),
                      std::string(kShowNeighbours));
  }

  void doubt_passed_members(const PlacedPiece& placed) {
    const auto passed = placed.piece.removal_note.empty() ? passed_members(sheet_, placed) : std::nullopt;
    if (!passed) return;
    draft_.doubt(
        sheet_.span(*passed),
        refused(RefusalCode::Fragment, "the sketch passes over these lines, and does not say whether they are to stay",
                std::string(kMarkGaps))
            .error());
  }

  /// A member of a JSON object that is shown alone has no comma after it.
  void restore_comma(PlacedPiece& placed) const {
    Piece::Row& last = placed.piece.rows.back();
    if (sheet_.language().traits.is_json && placed.replaced.size() > 0 && is_closer(last.key) &&
        sheet_.key(placed.replaced.end - 1) == last.key + "," && shows_every_key(sheet_, placed)) {
      last.text = std::string(trim_end(last.text)) + ",";
      last.key += ",";
    }
  }

  /// A block that has most of the file may be meant as all of it, and then the lines beyond it are to go.
  std::expected<void, Refusal> check_unmarked(const PlacedPiece& placed, const ChangeSet& change) {
    const Rows rows = placed.replaced;
    if (placed.piece.removal_note.empty()) doubt_gaps(draft_, sheet_, placed.piece, rows);
    if (2 * rows.size() < sheet_.size() || rows.size() == sheet_.size()) return {};
    if (rows.begin == 0 || rows.end == sheet_.size()) {
      const Rows beyond = rows.begin > 0 ? Rows{0, rows.begin} : Rows{rows.end, sheet_.size()};
      const std::size_t edge = rows.begin > 0 ? sheet_.span(rows).begin : sheet_.span(rows).end;
      const auto may_replace_it = [&](const Splice& splice) {
        return splice.span == Span{edge, edge} && beyond.size() <= 2 * wordy_lines(splice.text).size() + 2;
      };
      const bool is_little = 4 * beyond.size() <= std::max<std::size_t>(sheet_.size(), 4);
      const bool is_dropped = is_little && (change.empty() || !goes_without_saying(sheet_, placed.piece, beyond));
      if (is_dropped || std::ranges::any_of(change.splices(), may_replace_it)) {
        return refused_at(
            draft_, sheet_.span(beyond), RefusalCode::Fragment,
            is_dropped ? "the block is the file without these lines, and does not say that they are to go"
                       : "the block has all of the file but these lines, and its new ones may or may not replace them",
            std::string(kSayWhatItIs));
      }
    }
    draft_.notices.emplace_back("the block does not reach both ends of the file, so the lines beyond it were kept");
    return {};
  }

  /// Between unchanged lines of a sketch that marks its gaps, what is left out is deleted. Anywhere else, a definition
  /// that is left out stays, and the piece is merged one definition at a time.
  std::expected<std::vector<Piece>, Refusal> parts_to_merge(const PlacedPiece& placed) {
    const Piece& piece = placed.piece;
    const bool is_marked = !piece.is_all_there_is() || !piece.removal_note.empty();
    const bool is_firm = is_marked && placed.anchored.contains(placed.replaced);
    const Definition* omitted = is_firm ? nullptr : omitted_definition(sheet_, placed);
    const bool is_between = omitted != nullptr && placed.anchored.has(omitted->head);
    if (omitted == nullptr || (is_between && is_marked)) {
      if (is_marked || omitted != nullptr || placed.replaced.size() <= 2 * piece.size() || is_one_function(placed)) {
        return std::vector{piece};
      }
      return refused_at(draft_, sheet_.span(placed.replaced), RefusalCode::Fragment,
                        "the block leaves out most of the lines that it spans", std::string(kMarkGaps));
    }
    std::vector<Piece> parts = cut_at_definitions(piece, sheet_.language());
    const auto apart = lay_out(draft_, sheet_, parts);
    const auto is_context = [&](const PlacedPiece& part) {
      return is_wordy(part.piece.text()) && !is_opener(part.piece.rows.back().key) &&
             change_for(sheet_, part, Slips::Forgiven).empty();
    };
    const auto omits = [&](const PlacedPiece& part) { return omitted_definition(sheet_, part) != nullptr; };
    const auto changes = [&](const PlacedPiece& part) { return !change_for(sheet_, part, Slips::Forgiven).empty(); };
    if (apart && std::ranges::any_of(*apart, changes) && std::ranges::none_of(*apart, omits) &&
        !(is_between && std::ranges::any_of(*apart, is_context))) {
      return parts;
    }
    return refused_at(
        draft_, sheet_.span(omitted->rows), RefusalCode::Fragment,
        fmt::format("the block leaves out {}, and does not say whether it is to stay", visible(omitted->name)),
        std::string(kMarkGaps));
  }

  [[nodiscard]] bool is_one_function(const PlacedPiece& placed) const {
    const Definition* function = sheet_.function_around(placed.replaced.end - 1);
    return function != nullptr && function->rows.contains(placed.replaced) && placed.replaced.has(function->head);
  }

  Placed change_for_all(const std::vector<PlacedPiece>& placed) {
    std::vector<Splice> splices;
    for (const PlacedPiece& each : placed) {
      ChangeSet change = change_for(sheet_, each, Slips::Forgiven);
      if (change.empty()) change = change_for(sheet_, each, Slips::Written);
      const auto removes = [](const Splice& splice) { return !splice.span.empty(); };
      if (!each.piece.removal_note.empty() && std::ranges::none_of(change.splices(), removes)) {
        return unplaced_removal(each.piece);
      }
      splices.insert(splices.end(), change.splices().begin(), change.splices().end());
    }
    splices.erase(std::ranges::unique(splices).begin(), splices.end());
    if (auto change = ChangeSet::from(std::move(splices))) return std::move(*change);
    return refused(RefusalCode::Ambiguous, "two pieces of the sketch change the same lines",
                   "Show each part of the file once.");
  }

  Draft& draft_;
  const Sheet& sheet_;
};

Placed place_plain_text(Draft& draft, const Sheet& sheet, const SketchEdit& sketch) {
  using enum SketchEdit::Claim;
  const std::string_view text = draft.text();
  const Span all{0, text.size()};
  std::vector<Piece> pieces = pieces_of(sketch.text, sheet);
  const bool is_unmarked = pieces.size() == 1 && pieces[0].is_all_there_is() && pieces[0].removal_note.empty();
  const bool is_declared = sketch.claim == Declared && (is_unmarked || is_blank(sketch.text));
  if (is_declared || (is_unmarked && sheet.size() == 0)) return replace_lines(text, all, sketch.text, Slips::Written);
  if (is_unmarked && is_whole_but_for_removals(sheet, pieces[0], sketch))
    return replace_forgivingly(text, all, sketch.text);
  const bool is_described = is_unmarked && sketch.claim == Described;
  if (is_unmarked && (lines_up(draft, sketch.text) || (is_described && !is_plainly_a_fragment(text, sketch.text)))) {
    if (!is_described) doubt_gaps(draft, sheet, pieces[0], {0, sheet.size()});
    return replace_forgivingly(text, all, sketch.text);
  }
  if (pieces.empty() || sheet.size() == 0) {
    return refused(RefusalCode::NoAnchor,
                   pieces.empty() ? "the block has no text to merge" : "the file is empty, so nothing can be left out",
                   "Send the new text itself.");
  }
  if (is_unmarked) unwrap_members(draft, sheet, pieces[0]);
  mark_overloads(pieces, sheet);
  return SketchMerger(draft, sheet).merge(pieces);
}

}  // namespace

Placed place_sketch(Draft& draft, const SketchEdit& sketch) {
  const Sheet sheet(draft.text(), draft.language());
  if (sketch.claim != SketchEdit::Claim::Declared && sheet.size() > 0) {
    if (const auto hunk = as_signed_hunk(sketch.text, sheet)) return place_hunk(draft, *hunk);
  }
  SketchEdit plain = sketch;
  plain.text = without_padding(sketch.text, sheet);
  ChangeSet change = STET_TRY(unless_it_remarks(draft, place_plain_text(draft, sheet, plain)));
  if (sketch.claim == SketchEdit::Claim::Declared) return change;
  if (const auto comment = comment_in_place_of_code(sheet, change)) return holds_elision(*comment);
  constexpr std::size_t kMostRowsAfterEnd = 3;
  if (sketch.is_appended && !change.empty() &&
      sheet.row_from(change.splices().back().span.end) + kMostRowsAfterEnd < sheet.size()) {
    return refused_at(draft, change.splices().back().span, RefusalCode::Ambiguous,
                      "the block is to go at the end of the file, but reads as a new version of these lines",
                      std::string(kShowNeighbours));
  }
  return change;
}

}  // namespace stet::patch
