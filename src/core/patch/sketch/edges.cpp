#include "core/patch/sketch/edges.h"

#include <algorithm>
#include <unordered_set>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/patch/placing/likeness.h"

namespace stet::patch {
namespace {

constexpr double kNearlyTheSame = 0.85;
constexpr double kSurelyAVersion = 0.75;
constexpr double kPerhapsAVersion = 0.5;
constexpr std::size_t kFarthestVersion = 16;

enum class Kinship { None, Unclear, Version };

Kinship kinship_of(std::string_view ours, std::string_view theirs, bool is_prose) {
  if (depth_of(ours) != depth_of(theirs) || !is_wordy(ours) || !is_wordy(theirs)) return Kinship::None;
  const std::string_view subject = is_prose ? "" : subject_of(ours);
  if (!is_prose && (!subject.empty() || !subject_of(theirs).empty())) {
    if (subject == subject_of(theirs)) return Kinship::Version;
    return likeness(ours, theirs) >= kNearlyTheSame ? Kinship::Unclear : Kinship::None;
  }
  const double share = likeness(ours, theirs);
  // Short lines that differ in one word are as often two of a series as two versions of one.
  if (share >= kSurelyAVersion && is_prose && trim(theirs).size() > 40) return Kinship::Version;
  return share >= kPerhapsAVersion ? Kinship::Unclear : Kinship::None;
}

bool is_keyword(std::string_view word) {
  return is_among(word,
                  "if else for in of as is not and or return const let var import from require this self new the a to");
}

/// What tells a block from its siblings: `if`, `app.get('/users'`, `.menu:hover`.
std::string_view label_of(std::string_view head) {
  head = trim(head);
  const std::size_t open = head.find_first_of("({");
  if (open == std::string_view::npos || open + 1 == head.size() || !std::string_view("'\"`").contains(head[open + 1])) {
    const std::string_view first = head.substr(0, head.find_first_of(" ("));
    return is_keyword(first) || first == "while" || first == "with" ? first : trim(head.substr(0, open));
  }
  return head.substr(0, head.find(head[open + 1], open + 2));
}

/// Whether the last anchor is a common row of a block whose head the piece lacks, and so of another block than its own.
bool ends_in_foreign_scope(const Piece& piece, const Sheet& sheet, const Anchors& anchors) {
  const std::size_t last = anchors.pairs.back().in_file;
  const auto head = sheet.language().is_prose() ? std::nullopt : sheet.opener_above(last, depth_of(sheet[last]));
  if (!head || *head <= anchors.pairs.front().in_file) return false;
  const auto is_its_head = [&](const Piece::Row& row) { return label_of(row.key) == label_of(sheet.key(*head)); };
  const auto is_its_own = [&](RowPair pair) {
    return pair.in_file >= *head && sheet.rows_with(sheet.key(pair.in_file)).size() == 1;
  };
  return std::ranges::none_of(piece.rows, is_its_head) && std::ranges::none_of(anchors.pairs, is_its_own);
}

/// Whether the rows at one end of the piece fit as well further inside `reach`, at a place that it would delete.
bool end_fits_further_in(const Piece& piece, const Sheet& sheet, Rows reach, bool is_top) {
  const std::size_t step = is_top ? 1 : static_cast<std::size_t>(-1);
  const std::size_t outermost = is_top ? 0 : piece.size() - 1;
  const auto run_from = [&](const auto& lines, Rows rows, std::size_t from) {
    std::size_t length = 0;
    for (std::size_t own = outermost;
         length < kFarthestVersion && own < piece.size() && rows.has(from) && trim(lines[from]) == trim(piece[own]);
         own += step, from += step) {
      ++length;
    }
    return length;
  };
  const std::size_t least = std::max<std::size_t>(run_from(sheet, reach, is_top ? reach.begin : reach.end - 1), 1);
  const auto count_runs = [&](const auto& lines, Rows rows) {
    std::size_t count = 0;
    for (std::size_t row = rows.begin; row < rows.end; ++row) count += run_from(lines, rows, row) >= least ? 1 : 0;
    return count;
  };
  return is_wordy(piece[outermost]) && count_runs(sheet, reach) > count_runs(piece, {0, piece.size()});
}

/// Walks outward from an anchor, in the piece and in the file. Rows are unsigned, so a step past either end is too
/// large.
class EdgeWalker {
 public:
  EdgeWalker(const Piece& piece, const Sheet& sheet, RowPair anchor, bool downward, std::size_t first_shown)
      : piece_(piece),
        sheet_(sheet),
        step_(downward ? 1 : static_cast<std::size_t>(-1)),
        downward_(downward),
        first_shown_(first_shown) {
    settle(anchor);
  }

  /// The outermost row of the file that the piece replaces.
  std::optional<std::size_t> walk() {
    if (at_.in_piece + step_ < piece_.size()) is_new_ = rows_of_new_definitions(piece_, sheet_);
    while (at_.in_piece + step_ < piece_.size()) {
      const RowPair next{at_.in_piece + step_, at_.in_file + step_};
      if (const auto comment = comment_above()) return comment;
      if (is_same(next) || kinship(next) == Kinship::Version || is_last_opener(next)) {
        settle(next);
      } else if (const auto exit = first_row_outside()) {
        if (!leave_scope(*exit)) return std::nullopt;
      } else if (const Definition* function = unclosed_function()) {
        return end_of(*function);
      } else if (const auto version = farther_version()) {
        settle(*version);
      } else {
        return is_plainly_new() ? std::optional(at_.in_file) : std::nullopt;
      }
    }
    return at_.in_file;
  }

 private:
  void settle(RowPair pair) {
    at_ = pair;
    const std::string_view row = sheet_[pair.in_file];
    const std::size_t beyond = pair.in_file + step_;
    const bool enters = beyond < sheet_.size() && depth_of(sheet_[beyond]) > depth_of(row) &&
                        (downward_ ? !sheet_.language().is_prose() : is_closer(row));
    level_ = depth_of(row) + (enters ? 1 : 0);
  }

  [[nodiscard]] bool is_same(RowPair pair) const {
    return pair.in_file < sheet_.size() && !is_new_[pair.in_piece] &&
           piece_.rows[pair.in_piece].key == sheet_.key(pair.in_file) &&
           depth_of(piece_[pair.in_piece]) == depth_of(sheet_[pair.in_file]);
  }

  [[nodiscard]] Kinship kinship(RowPair pair) const {
    if (pair.in_piece >= piece_.size() || pair.in_file >= sheet_.size() || is_new_[pair.in_piece]) return Kinship::None;
    return kinship_of(piece_[pair.in_piece], sheet_[pair.in_file], sheet_.language().is_prose());
  }

  /// A row that opens a block, with nothing but an elision after it, is the head of one that is there.
  [[nodiscard]] bool is_last_opener(RowPair pair) const {
    return downward_ && pair.in_piece + 1 == piece_.size() && pair.in_file < sheet_.size() &&
           !sheet_.language().is_prose() && is_opener(piece_[pair.in_piece]) && is_opener(sheet_[pair.in_file]) &&
           depth_of(piece_[pair.in_piece]) == depth_of(sheet_[pair.in_file]) &&
           likeness(piece_[pair.in_piece], sheet_[pair.in_file]) >= kPerhapsAVersion;
  }

  /// A piece that opens with a definition's comment replaces the old comment.
  [[nodiscard]] std::optional<std::size_t> comment_above() const {
    if (downward_ || at_.in_file == 0 || sheet_.language().is_prose() || piece_.rows[0].key.starts_with('*')) {
      return std::nullopt;
    }
    if (!is_comment_line(sheet_[at_.in_file - 1]) || is_same({at_.in_piece - 1, at_.in_file - 1})) return std::nullopt;
    if (!std::ranges::all_of(std::span(piece_.rows).first(at_.in_piece), is_comment_line, &Piece::Row::text)) {
      return std::nullopt;
    }
    for (const Definition& definition : sheet_.definitions()) {
      if (definition.rows.begin < at_.in_file && at_.in_file <= definition.head) return definition.rows.begin;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> first_row_outside() const {
    for (std::size_t row = at_.in_piece + step_; row < piece_.size() && !sheet_.language().is_prose(); row += step_) {
      if (depth_of(piece_[row]) < level_) return row;
    }
    return std::nullopt;
  }

  /// The piece shows the scope to its end, so what else the file has in it goes.
  bool leave_scope(std::size_t row) {
    const std::size_t depth = depth_of(piece_[row]);
    std::size_t edge = at_.in_file + step_;
    while (edge < sheet_.size() && depth_of(sheet_[edge]) > depth) edge += step_;
    const bool drops_rows = edge != at_.in_file + step_;
    const bool is_level = edge < sheet_.size() && depth_of(sheet_[edge]) == depth;
    const bool is_dedent = downward_ && !is_closer(piece_[row]);
    const bool is_paired = is_level && (downward_ ? is_closer(sheet_[edge]) : heads_same_scope({row, edge}));
    if ((!is_dedent && !is_paired) || (drops_rows && !may_drop(edge, is_dedent))) return false;
    if (is_dedent) {
      at_ = {row - 1, edge - 1};
      level_ = depth;
    } else {
      settle({row, edge});
    }
    return true;
  }

  /// A new route, test or rule is often modelled on its neighbour, so a block with another head is the same block only
  /// if its body is the same, or if it still starts alike and a row of its own vouches for it.
  [[nodiscard]] bool heads_same_scope(RowPair heads) const {
    const std::string_view ours = piece_[heads.in_piece];
    const std::string_view theirs = sheet_[heads.in_file];
    if (is_same(heads) || kinship(heads) == Kinship::Version) return true;
    const bool are_definitions = !declared_name(ours).empty() && !declared_name(theirs).empty();
    if (kinship(heads) == Kinship::None && !are_definitions) return false;
    const Rows scope{heads.in_file + 1, sheet_.next_within(heads.in_file + 1, depth_of(theirs))};
    bool is_vouched_for = false;
    bool has_same_body = true;
    std::size_t row = heads.in_piece + 1;
    for (; row < piece_.size() && depth_of(piece_[row]) > depth_of(ours); ++row) {
      const auto copies = sheet_.rows_with(piece_.rows[row].key);
      is_vouched_for |= copies.size() == 1 && scope.has(copies[0]) && is_wordy(piece_[row]);
      has_same_body &= is_same({row, heads.in_file + (row - heads.in_piece)});
    }
    has_same_body &= row == piece_.size() || row - heads.in_piece - 1 == scope.size();
    return is_vouched_for && (has_same_body || label_of(ours) == label_of(theirs));
  }

  [[nodiscard]] bool may_drop(std::size_t edge, bool is_dedent) const {
    const Definition* function = sheet_.function_around(at_.in_file);
    const Rows dropped = downward_ ? Rows{at_.in_file + 1, edge} : Rows{edge + 1, at_.in_file};
    // Brackets that close one after the other may only complete the path to a nested member.
    const bool only_closes = downward_ && function == nullptr && is_closer(piece_[at_.in_piece]) &&
                             at_.in_piece + 1 < piece_.size() && is_closer(piece_[at_.in_piece + 1]);
    if (sheet_.language().traits.is_json && (only_closes || !downward_)) return false;
    // Whole definitions are looked at again, once the piece is placed.
    if (std::ranges::any_of(sheet_.definitions(),
                            [&](const Definition& each) { return dropped.contains(each.rows); })) {
      return true;
    }
    if (function != nullptr && function->rows.contains(dropped)) return !is_dedent || function->head >= first_shown_;
    return !is_dedent && !only_closes && !piece_.is_all_there_is();
  }

  /// A function with no closing line, whose head the piece shows, and no elision in the rest of its body.
  [[nodiscard]] const Definition* unclosed_function() const {
    const Definition* function =
        downward_ && !sheet_.language().is_prose() ? sheet_.function_around(at_.in_file) : nullptr;
    if (function == nullptr || function->head < first_shown_ || function->rows.end == at_.in_file + 1) return nullptr;
    const std::size_t depth = depth_of(sheet_[function->head]);
    const bool is_closed = depth_of(sheet_[function->rows.end - 1]) <= depth;
    return !is_closed && (piece_.ends_sketch || piece_.elision_depth <= depth) ? function : nullptr;
  }

  [[nodiscard]] std::optional<std::size_t> end_of(const Definition& function) const {
    const RowPair last{piece_.size() - 1, function.rows.end - 1};
    const std::string& key = piece_.rows.back().key;
    const bool leaves = (key.starts_with("return") || key.starts_with("raise ")) &&
                        depth_of(piece_[last.in_piece]) <= depth_of(sheet_[function.head + 1]);
    const std::size_t ours = piece_.size() - at_.in_piece;
    const std::size_t theirs = function.rows.end - at_.in_file;
    // One that follows the old body for a while and then stops may show only its start.
    const bool stops_short = at_.in_file > function.head && theirs > ours + 2;
    const bool is_whole = (piece_.ends_sketch && !stops_short) || leaves || is_same(last) ||
                          kinship(last) != Kinship::None || ours >= theirs;
    return is_whole ? std::optional(last.in_file) : std::nullopt;
  }

  /// New rows may come first. No row of the file is passed over, unless a new one takes its place.
  [[nodiscard]] std::optional<RowPair> farther_version() const {
    for (std::size_t ours = 1; ours <= kFarthestVersion; ++ours) {
      for (std::size_t theirs = 1; theirs <= ours; ++theirs) {
        const RowPair pair{at_.in_piece + step_ * ours, at_.in_file + step_ * theirs};
        if (pair.in_piece >= piece_.size()) return std::nullopt;
        if (kinship(pair) == Kinship::Version && depth_of(piece_[pair.in_piece]) <= level_) return pair;
      }
    }
    return std::nullopt;
  }

  /// With no elision at this end, and little of the file left, the rest may be meant to go.
  [[nodiscard]] bool may_reach_the_end() const {
    const std::size_t left = downward_ ? sheet_.size() - 1 - at_.in_file : at_.in_file;
    const std::size_t ours = downward_ ? piece_.size() - 1 - at_.in_piece : at_.in_piece;
    const auto is_import = [&](std::string_view row) { return outline::is_import_line(sheet_.language(), row); };
    if (left == 0 || !(downward_ ? piece_.ends_sketch : piece_.opens_sketch)) return false;
    if (is_import(piece_[at_.in_piece + step_]) && is_import(sheet_[at_.in_file]) && piece_.size() < kFarthestVersion) {
      return false;
    }
    if (sheet_.language().is_prose() && !sheet_[at_.in_file + (downward_ ? 1 : 0)].starts_with('#')) return true;
    return left <= std::max(2 * ours + 2, piece_.size() / 2);
  }

  /// Whether the rows beyond the anchor have most words of one of the file's next rows, as when that is reworded,
  /// joined or wrapped. Words that the anchor has too only show that they are all of one series.
  [[nodiscard]] bool restates_next_rows() const {
    constexpr std::size_t kRowsCompared = 3;
    std::unordered_set<std::string_view> ours;
    for (std::size_t row = at_.in_piece + step_; row < piece_.size(); row += step_) {
      for (const std::string_view name : names_in(piece_[row])) ours.insert(name);
    }
    const auto series = names_in(sheet_[at_.in_file]);
    for (std::size_t passed = 0, row = at_.in_file + step_; passed < kRowsCompared && row < sheet_.size();
         ++passed, row += step_) {
      if (depth_of(sheet_[row]) < depth_of(sheet_[at_.in_file])) break;
      auto theirs = names_in(sheet_[row]);
      const bool is_bare_key = passed == 0 && sheet_.key(row).starts_with(bare_key() + ":");
      std::erase_if(theirs, [&](auto name) { return is_keyword(name) || std::ranges::binary_search(series, name); });
      const auto shared = std::ranges::count_if(theirs, [&](std::string_view name) { return ours.contains(name); });
      if (is_bare_key || (shared >= 2 && 3 * shared >= 2 * std::ssize(theirs))) return true;
    }
    return false;
  }

  /// Whether the row beyond the anchor sets a key or a constant that the file sets further on in the same scope.
  [[nodiscard]] bool sets_a_farther_key() const {
    const std::string_view ours = piece_[at_.in_piece + step_];
    const std::string_view key = subject_of(ours);
    const bool is_in_code = sheet_.function_around(at_.in_file) != nullptr && !is_table_head(sheet_[at_.in_file]) &&
                            !sheet_.language().traits.has_nested_tables;
    if (key.empty() || sheet_.language().is_prose() || is_in_code) return false;
    for (std::size_t row = at_.in_file + step_; row < sheet_.size(); row += step_) {
      if (depth_of(sheet_[row]) < depth_of(ours) || is_table_head(sheet_[row])) break;
      if (depth_of(sheet_[row]) == depth_of(ours) && subject_of(sheet_[row]) == key) return true;
    }
    return false;
  }

  /// The row beyond the anchor without its comma: `size,` is short for `size: size,`.
  [[nodiscard]] std::string bare_key() const {
    const std::string& key = piece_.rows[at_.in_piece + step_].key;
    return key.substr(0, key.find_last_not_of(',') + 1);
  }

  [[nodiscard]] bool is_plainly_new() const {
    const std::size_t outermost = downward_ ? piece_.size() - 1 : 0;
    const auto own = definitions_in(piece_, sheet_.language());
    const auto is_own = [&](std::size_t row) {
      return std::ranges::any_of(
          own, [&](const Definition& each) { return each.rows.has(row) && !each.rows.has(at_.in_piece); });
    };
    for (std::size_t row = at_.in_piece + step_; row < piece_.size(); row += step_) {
      if (!is_own(row) && kinship({row, at_.in_file + step_}) != Kinship::None) return false;
    }
    if (is_own(outermost)) return true;
    // A new decorator may join the old ones or replace them.
    if (!downward_ && at_.in_file > 0 && piece_.rows[at_.in_piece - 1].key.starts_with('@') &&
        sheet_.key(at_.in_file - 1).starts_with('@')) {
      return false;
    }
    if (restates_next_rows() || sets_a_farther_key()) return false;
    // In a document's example, the bracket that the walk has passed may close one of the new rows.
    if (sheet_.language().is_prose() && !downward_ && is_closer(sheet_[at_.in_file]) &&
        !is_wordy(sheet_[at_.in_file])) {
      return false;
    }
    // It may be context after all, with much dropped before it.
    const auto copies = sheet_.rows_with(piece_.rows[outermost].key);
    if (copies.size() == 1 && is_wordy(piece_[outermost])) return false;
    const auto is_near = [&](std::size_t copy) {
      return (copy - at_.in_file) * step_ - 1 < kFarthestVersion && is_same({outermost, copy});
    };
    if (!is_closer(piece_[outermost]) && std::ranges::any_of(copies, is_near)) return false;
    if (may_reach_the_end()) return false;
    if (downward_ && is_opener(piece_[outermost]) && !sheet_.language().is_prose()) return false;
    return sheet_.language().is_prose() || depth_of(piece_[outermost]) <= level_ || downward_ ||
           is_closer(sheet_[at_.in_file]);
  }

  const Piece& piece_;
  const Sheet& sheet_;
  std::size_t step_;
  bool downward_;
  std::size_t first_shown_;
  std::vector<bool> is_new_;
  RowPair at_;
  std::size_t level_ = 0;  ///< A row that is less deep lies outside the scope that the walk is in.
};

}  // namespace

std::optional<Rows> reach_of(const Piece& piece, const Sheet& sheet, const Anchors& anchors) {
  const auto first = EdgeWalker(piece, sheet, anchors.pairs.front(), false, 0).walk();
  const auto last = first ? EdgeWalker(piece, sheet, anchors.pairs.back(), true, *first).walk() : std::nullopt;
  if (!last) return std::nullopt;
  const Rows reach{*first, *last + 1};
  const bool is_doubtful = ends_in_foreign_scope(piece, sheet, anchors) ||
                           end_fits_further_in(piece, sheet, reach, true) ||
                           end_fits_further_in(piece, sheet, reach, false);
  return is_doubtful && !firm_anchors(piece, sheet) ? std::nullopt : std::optional(reach);
}

}  // namespace stet::patch
