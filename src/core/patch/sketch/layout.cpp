#include "core/patch/sketch/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/sketch/edges.h"

namespace stet::patch {
namespace {

/// Anchors of this weight need no support from the pieces around them.
constexpr double kSureWeight = 2.5;

/// The outermost anchors decide, since the rows between may be indented anew. False if they disagree.
bool undo_drift_at(Piece& piece, const Sheet& sheet, const Anchors& anchors) {
  std::vector<QuotedLine> lines;
  lines.reserve(anchors.pairs.size());
  for (const auto [in_piece, in_file] : anchors.pairs) lines.push_back({piece[in_piece], sheet[in_file]});
  const auto is_true = [](const QuotedLine& line) { return Drift{}.explains(line); };
  if (std::ranges::all_of(lines, is_true) && sheet.language().is_prose()) return true;
  std::vector<std::string_view> rows;
  rows.reserve(piece.size());
  for (const Piece::Row& row : piece.rows) rows.push_back(row.text);
  const std::size_t near = sheet.span(anchors.rows()).begin;
  auto drift = infer_drift(lines, rows, sheet.text(), near);
  const auto is_off_step = [&](std::string_view row) { return depth_of(row) % drift->step.size() > 1; };
  const bool is_doubtful = !drift || (drift->step.starts_with(' ') && std::ranges::any_of(rows, is_off_step));
  if (is_doubtful && (is_true(lines.front()) || is_true(lines.back()))) return true;
  if (!drift) drift = infer_drift(std::array{lines.front(), lines.back()}, rows, sheet.text(), near);
  // If the piece has rows outside the margin of its anchors, it wraps them in a new block.
  if (drift) undo_drift(piece, *drift);
  return drift.has_value();
}

/// Two imports of the same names from different modules are versions of one.
bool binds_the_same(std::string_view a, std::string_view b) {
  const auto bound = [](std::string_view line) {
    line = trim(line);
    if (line.starts_with("from ")) return line.substr(std::min(line.find(" import "), line.size()));
    return line.substr(0, std::min(line.find(" from "), line.find('=')));
  };
  return !bound(a).empty() && bound(a) == bound(b);
}

class Layout {
 public:
  Layout(Draft& draft, const Sheet& sheet, const std::vector<Piece>& pieces)
      : draft_(draft), sheet_(sheet), pieces_(pieces), placed_(pieces.size()) {}

  std::expected<std::vector<PlacedPiece>, Refusal> run() && {
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
      const Piece& piece = pieces_[index];
      if (auto firm = firm_anchors(piece, sheet_)) placed_[index] = STET_TRY(anchored(piece, *firm));
    }
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
      if (placed_[index]) continue;
      const Anchors anchors = best_anchors(pieces_[index], sheet_, {{0, sheet_.size()}, pieces_.size() > 1});
      if (anchors.weight >= kSureWeight && anchors.rivals.empty()) {
        placed_[index] = STET_TRY(anchored(pieces_[index], anchors));
      }
    }
    std::vector<PlacedPiece> all;
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
      if (!placed_[index] || has_strayed(index)) placed_[index] = STET_TRY(place_among_neighbours(index));
      all.push_back(*placed_[index]);
    }
    return all;
  }

 private:
  using Found = std::expected<PlacedPiece, Refusal>;

  Found anchored(Piece piece, const Anchors& anchors) {
    if (!anchors.rivals.empty()) {
      std::vector<Span> fits = {sheet_.span(anchors.rows())};
      for (const Rows rival : anchors.rivals) fits.push_back(sheet_.span(rival));
      std::ranges::sort(fits);
      return ambiguous(draft_, fits);
    }
    if (!undo_drift_at(piece, sheet_, anchors)) {
      return refused_at(draft_, sheet_.span(anchors.rows()), RefusalCode::Indentation,
                        "a piece belongs here, but its indentation is so far off that the new lines' cannot be told",
                        "Indent it as the file does.");
    }
    const auto reach = reach_of(piece, sheet_, anchors);
    if (reach) return PlacedPiece{std::move(piece), *reach, anchors.rows()};
    const Rows shown{anchors.rows().begin - std::min<std::size_t>(anchors.rows().begin, 3),
                     std::min(sheet_.size(), anchors.rows().end + 3)};
    return refused_at(
        draft_, sheet_.span(shown), RefusalCode::Ambiguous,
        fmt::format("the piece that starts {} belongs here, but it is not clear which lines its ends replace",
                    visible(piece.rows[0].key)),
        std::string(kShowNeighbours));
  }

  /// The rows between the pieces above and below.
  [[nodiscard]] Rows room_for(std::size_t index) const {
    Rows room{index > 0 ? placed_[index - 1]->replaced.end : 0, sheet_.size()};
    for (std::size_t later = index + 1; later < placed_.size() && room.end == sheet_.size(); ++later) {
      if (placed_[later] && placed_[later]->replaced.begin >= room.begin) room.end = placed_[later]->replaced.begin;
    }
    return room;
  }

  /// The head of the scope around rows of this depth, if an earlier piece shows it and it is still open.
  [[nodiscard]] std::optional<std::size_t> shown_scope(std::size_t index, std::size_t depth) const {
    if (index == 0) return std::nullopt;
    const std::size_t from = placed_[index - 1]->replaced.end;
    const auto head = sheet_.opener_above(from, depth);
    if (!head) return std::nullopt;
    const bool is_open = *head + 1 < sheet_.size() && (from < sheet_.size() || *head + 1 < from) &&
                         (depth_of(sheet_[*head + 1]) > depth_of(sheet_[*head]) || is_opener(sheet_[*head]) ||
                          sheet_.key(*head + 1) == "{");
    const auto shows = [&](const std::optional<PlacedPiece>& each) { return each->replaced.has(*head); };
    return is_open && std::ranges::any_of(std::span(placed_).first(index), shows) ? head : std::nullopt;
  }

  [[nodiscard]] std::size_t end_of_scope(std::size_t head, std::size_t from) const {
    const std::size_t end = sheet_.next_within(from, depth_of(sheet_[head]));
    const bool goes_on = end < sheet_.size() && end == head + 1 && sheet_.key(end) == "{";
    return goes_on ? end_of_scope(head, end + 1) : end;
  }

  /// Whether the piece above ends with that head, and so shows it only to say where this piece goes.
  [[nodiscard]] bool is_under_heading(std::size_t index, std::size_t head) const {
    const std::size_t end = placed_[index - 1]->replaced.end;
    return end == head + 1 || (end == head + 2 && sheet_.key(head + 1) == "{");
  }

  /// A method under the head of one class may have matched its namesake in another.
  [[nodiscard]] bool has_strayed(std::size_t index) const {
    const Piece& piece = placed_[index]->piece;
    const auto scope = shown_scope(index, depth_of(piece[0]));
    if (!scope || !is_under_heading(index, *scope) || declared_name(piece[0]).empty()) return false;
    const std::size_t row = placed_[index]->replaced.begin;
    return row < *scope || (row >= end_of_scope(*scope, *scope + 1) && !firm_anchors(pieces_[index], sheet_));
  }

  /// Ties the first row that closes a shown scope to the row that closes it in the file.
  [[nodiscard]] std::optional<Anchors> closing_anchor(std::size_t index, Rows room) const {
    const Piece& piece = pieces_[index];
    for (std::size_t row = 0, least = depth_of(piece[0]) + 1; row < piece.size(); ++row) {
      const std::size_t depth = depth_of(piece[row]);
      if (depth >= least) continue;
      least = depth;
      if (!is_closer(piece[row]) || is_opener(piece[row])) continue;
      const auto head = shown_scope(index, depth + 1);
      std::size_t end = head ? end_of_scope(*head, room.begin) : sheet_.size();
      if (!head && depth == 0 && piece.ends_sketch && !piece.opens_sketch) end = sheet_.size() - 1;
      if (!room.has(end) || depth_of(sheet_[end]) != depth || sheet_.key(end).front() != piece.rows[row].key.front()) {
        break;
      }
      return Anchors{{{row, end}}, 1, {}};
    }
    return std::nullopt;
  }

  Found place_among_neighbours(std::size_t index) {
    const Piece& piece = pieces_[index];
    Rows room = room_for(index);
    const auto closing = closing_anchor(index, room);
    const auto least =
        std::ranges::min_element(piece.rows, {}, [](const Piece::Row& row) { return depth_of(row.text); });
    const auto scope =
        shown_scope(index, closing ? depth_of(piece[closing->pairs[0].in_piece]) + 1 : depth_of(least->text));
    if (scope) room.end = std::min(room.end, end_of_scope(*scope, room.begin));
    Anchors anchors = best_anchors(piece, sheet_, {room, pieces_.size() > 1, false});
    if (anchors.pairs.empty() && scope && !closing) anchors = best_anchors(piece, sheet_, {room, true, true});
    if (closing && (anchors.pairs.empty() || !anchors.rivals.empty())) return closed_by(piece, *closing, room);
    if (!anchors.pairs.empty()) return anchored(piece, anchors);
    // Out of order, then. Inside a shown scope, a namesake elsewhere is another definition.
    anchors = scope && is_under_heading(index, *scope) ? Anchors{} : best_anchors(piece, sheet_, {{0, sheet_.size()}});
    if (scope && !anchors.pairs.empty()) anchors.rivals.push_back({*scope, *scope + 1});
    if (!anchors.pairs.empty()) return anchored(piece, anchors);
    if (piece.opens_sketch && piece.size() == 1 && piece.rows[0].key == sheet_.key(0)) {
      return PlacedPiece{piece, {0, 1}, {0, 1}};
    }
    if (const auto row = row_for_new_definitions(index, room, scope)) return PlacedPiece{piece, {*row, *row}, {}};
    if (const auto rows = rows_for_imports(piece)) return PlacedPiece{piece, *rows, {}};
    if (const auto row = row_of_constant(piece)) return PlacedPiece{piece, {*row, *row + 1}, {*row, *row + 1}};
    return refused(RefusalCode::NoAnchor,
                   fmt::format("the file has no line that places the piece that starts {}", visible(piece.rows[0].key)),
                   std::string(kShowNeighbours));
  }

  /// What the piece has above its closing row comes last in that scope, unless it is about something further up.
  Found closed_by(const Piece& piece, Anchors closing, Rows room) {
    const Anchors inner = closing.pairs[0].in_piece == 1 ? best_anchors(piece, sheet_, {room, true, true}) : Anchors{};
    if (!inner.pairs.empty() && inner.pairs[0].in_piece == 0 &&
        inner.pairs[0].in_file + 1 != closing.pairs[0].in_file) {
      closing.rivals.push_back(inner.rows());
    }
    Found found = anchored(piece, closing);
    if (found) found->anchored = {};
    return found;
  }

  /// New definitions go last in the scope that the sketch shows. The file's top level counts as shown when the sketch
  /// has other pieces, or ends with these.
  [[nodiscard]] std::optional<std::size_t> row_for_new_definitions(std::size_t index, Rows room,
                                                                   std::optional<std::size_t> scope) const {
    const Piece& piece = pieces_[index];
    std::size_t covered = 0;
    for (const Definition& own : definitions_in(piece, sheet_.language())) covered += own.rows.size();
    if (covered < piece.size() || (piece.opens_sketch && pieces_.size() == 1)) return std::nullopt;
    const std::size_t depth = depth_of(piece[0]);
    const bool has_company = std::ranges::any_of(placed_, [](const auto& each) { return each.has_value(); });
    if (!scope && (depth > 0 || !(piece.ends_sketch || (has_company && !sheet_.language().is_prose())))) {
      return std::nullopt;
    }
    // The next piece may begin inside a definition, or below its comment.
    for (const Definition& each : sheet_.definitions()) {
      if (each.rows.begin >= room.begin && each.rows.has(room.end)) return each.rows.begin;
    }
    const bool is_boundary = room.end == sheet_.size() || depth_of(sheet_[room.end]) <= depth;
    if (!is_boundary) return std::nullopt;
    if (scope || piece.ends_sketch || room.end < sheet_.size()) return room.end;
    std::size_t after = room.begin;
    for (const Definition& each : sheet_.definitions()) {
      if (depth_of(sheet_[each.head]) == 0) after = std::max(after, each.rows.end);
    }
    return after == sheet_.size() || (depth_of(sheet_[after]) == 0 && !is_closer(sheet_[after])) ? std::optional(after)
                                                                                                 : std::nullopt;
  }

  /// A lone `LIMIT = 5` replaces the file's one line that sets that constant, if both values end on their lines.
  [[nodiscard]] std::optional<std::size_t> row_of_constant(const Piece& piece) const {
    const std::string_view name = subject_of(piece[0]);
    const auto is_whole = [](std::string_view row) {
      return depth_of(row) == 0 && !is_opener(row) && !trim(row).ends_with('\\') && !row.contains(R"(""")") &&
             !row.contains("'''") && !row.contains('`');
    };
    if (piece.size() > 1 || sheet_.language().is_prose() || name.size() < 2 || std::ranges::any_of(name, is_lower) ||
        !is_whole(piece[0])) {
      return std::nullopt;
    }
    std::optional<std::size_t> found;
    for (std::size_t row = 0; row < sheet_.size(); ++row) {
      if (subject_of(sheet_[row]) == name && std::exchange(found, row)) return std::nullopt;
    }
    return found && is_whole(sheet_[*found]) && sheet_.next_within(*found + 1, 0) == *found + 1 ? found : std::nullopt;
  }

  /// Imports at the very top of a sketch go with the file's own. One that only adds names replaces its old self.
  [[nodiscard]] std::optional<Rows> rows_for_imports(const Piece& piece) const {
    const auto is_import = [&](std::string_view row) {
      return depth_of(row) == 0 && outline::is_import_line(sheet_.language(), row);
    };
    if (!piece.opens_sketch || piece.ends_sketch || !std::ranges::all_of(piece.rows, is_import, &Piece::Row::text)) {
      return std::nullopt;
    }
    std::optional<Rows> first;
    for (std::size_t row = 0; row < sheet_.size(); ++row) {
      const auto ends_with_module = [&](const Piece::Row& own) {
        return subject_of(own.key).starts_with(" from ") && sheet_.key(row).contains(subject_of(own.key));
      };
      if (is_closer(sheet_[row]) && std::ranges::any_of(piece.rows, ends_with_module)) return std::nullopt;
      if (!is_import(sheet_[row]) || sheet_[row].contains("__future__")) continue;
      if (!first) first = Rows{row, row};
      for (std::size_t own = 0; own < piece.size(); ++own) {
        if (subject_of(piece[own]) != subject_of(sheet_[row])) {
          if (binds_the_same(piece[own], sheet_[row])) return std::nullopt;
          continue;
        }
        const bool is_grown = piece[own].size() > sheet_.key(row).size() && likeness(piece[own], sheet_[row]) >= 0.6 &&
                              !is_opener(sheet_[row]);
        return is_grown ? std::optional(Rows{row, row + 1}) : std::nullopt;
      }
    }
    if (first || comment_text(sheet_[0]) || !is_alpha(sheet_[0].front()) || sheet_[0].starts_with("package")) {
      return first;
    }
    return Rows{0, 0};
  }

  Draft& draft_;
  const Sheet& sheet_;
  const std::vector<Piece>& pieces_;
  std::vector<std::optional<PlacedPiece>> placed_;
};

}  // namespace

std::expected<std::vector<PlacedPiece>, Refusal> lay_out(Draft& draft, const Sheet& sheet,
                                                         const std::vector<Piece>& pieces) {
  return Layout(draft, sheet, pieces).run();
}

}  // namespace stet::patch
