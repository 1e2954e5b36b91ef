#include "core/patch/sketch/omissions.h"

#include <algorithm>
#include <string>
#include <unordered_set>
#include <utility>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/anchors.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

bool opens_section(const Sheet& sheet, std::size_t row) {
  return sheet[row].starts_with('#') ||
         (sheet.language().is_prose() && std::ranges::binary_search(sheet.definitions(), row, {}, &Definition::head));
}

using Shown = std::unordered_set<std::string_view>;

/// Its rows, and the names that it defines anew.
Shown shown_by(const Piece& piece, const Sheet& sheet) {
  Shown shown;
  for (const Piece::Row& row : piece.rows) {
    shown.insert(row.key);
    if (!row.heads_overload && sheet.rows_with(row.key).empty()) shown.insert(declared_name(row.text));
  }
  return shown;
}

/// The last member of a list loses its comma when those after it go.
std::string_view without_comma(std::string_view key) {
  return key.substr(0, key.size() - (key.ends_with(',') ? 1 : 0));
}

class GapFinder {
 public:
  GapFinder(const Sheet& sheet, const Piece& block, Rows spanned)
      : sheet_(sheet), block_(block), spanned_(spanned), shown_(shown_by(block, sheet)) {}

  [[nodiscard]] std::vector<Rows> find() const {
    std::vector<std::string_view> before;
    std::vector<std::string_view> after;
    for (std::size_t row = spanned_.begin; row < spanned_.end; ++row) before.push_back(without_comma(sheet_.key(row)));
    after.reserve(block_.size());
    for (const Piece::Row& row : block_.rows) after.push_back(without_comma(row.key));
    const auto runs = diff_items(before, after);
    std::vector<Rows> gaps;
    std::ptrdiff_t lost = 0;
    bool loses_what_it_uses = false;
    for (const DiffRun& run : runs) {
      const Rows rows{spanned_.begin + run.old_begin, spanned_.begin + run.old_end};
      const auto added = std::count_if(after.begin() + run.new_begin, after.begin() + run.new_end, is_wordy);
      const bool is_used = defines_what_is_used(rows);
      if (!is_used && runs.size() == 1 && added == 0) return {};
      const std::ptrdiff_t net = std::cmp_greater(rows.size(), added) ? count_lost(rows) - added : 0;
      if (net > 0 || is_used) gaps.push_back(rows);
      lost += std::max<std::ptrdiff_t>(net, 0);
      loses_what_it_uses |= is_used;
    }
    // JSON has no comments to mark a gap with, so there it takes less to raise a doubt.
    const std::ptrdiff_t all = std::ranges::count_if(before, is_wordy);
    const bool is_much = is_data() ? 6 * lost >= all : lost >= 3 && 4 * lost >= all;
    return is_much || loses_what_it_uses ? gaps : std::vector<Rows>();
  }

 private:
  [[nodiscard]] bool is_heading(std::size_t row) const { return opens_section(sheet_, row); }

  /// A function or a section that the block shows is given whole, so what it lacks of that does not count.
  [[nodiscard]] std::ptrdiff_t count_lost(Rows rows) const {
    const bool is_prose = sheet_.language().is_prose();
    std::ptrdiff_t lost = 0;
    bool loses_heading = false;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      if (!is_wordy(sheet_[row]) || shown_.contains(sheet_.key(row))) continue;
      const Definition* function = is_prose || is_data() ? nullptr : sheet_.function_around(row);
      const bool is_rewritten =
          function != nullptr && (shown_.contains(function->name) || shown_.contains(sheet_.key(function->head)));
      lost += is_rewritten ? 0 : 1;
      loses_heading |= is_heading(row);
    }
    return is_prose && !loses_heading && sheet_.definitions().size() > 1 ? 0 : lost;
  }

  [[nodiscard]] bool is_data() const { return sheet_.language().traits.is_json; }

  [[nodiscard]] bool defines_what_is_used(Rows rows) const {
    for (std::size_t row = rows.begin; row < rows.end && !sheet_.language().is_prose(); ++row) {
      const std::string_view name = declared_name(sheet_[row]);
      if (name.empty() || shown_.contains(name) || shown_.contains(sheet_.key(row))) continue;
      if (is_used(name, depth_of(sheet_[row]) > 0) && sheet_.definitions_named(name).size() == 1) return true;
    }
    return false;
  }

  /// Only unchanged rows count, and a new one with the name may be its import.
  [[nodiscard]] bool is_used(std::string_view name, bool is_method) const {
    bool found = false;
    for (const Piece::Row& row : block_.rows) {
      if (!row.key.contains(name) || is_comment_line(row.key) || !std::ranges::binary_search(names_in(row.key), name)) {
        continue;
      }
      if (sheet_.rows_with(row.key).empty()) return false;
      const auto follows = [&](std::string_view owner) { return row.key.contains(std::string(owner).append(name)); };
      found |= is_method ? follows("this.") || follows("self.") : !follows(".") || follows("= ");
    }
    return found;
  }

  const Sheet& sheet_;
  const Piece& block_;
  Rows spanned_;
  Shown shown_;
};

/// The words that prose would call a row by: a heading's, a function's name, a key, the start of a selector.
std::vector<std::string_view> words_for(std::string_view row, bool is_prose) {
  row = trim(row);
  if (is_prose) return row.starts_with('#') ? names_in(row) : std::vector<std::string_view>();
  if (is_comment_line(row) || is_closer(row)) return {};
  if (const std::string_view name = declared_name(row); !name.empty())
    return names_in(name.substr(name.rfind(' ') + 1));
  if (row.starts_with("export default ")) return {"default", "export"};
  return names_in(row.substr(0, row.find_first_of(":={")));
}

/// A row with all that belongs to it.
Rows extent_of(const Sheet& sheet, std::size_t row) {
  const auto found = std::ranges::find(sheet.definitions(), row, &Definition::head);
  if (found != sheet.definitions().end()) return found->rows;
  const std::size_t end = sheet.next_within(row + 1, depth_of(sheet[row]));
  const bool is_closed = end < sheet.size() && is_closer(sheet[end]) && depth_of(sheet[end]) == depth_of(sheet[row]);
  return {row, end + (is_closed ? 1 : 0)};
}

}  // namespace

const Definition* omitted_definition(const Sheet& sheet, const PlacedPiece& placed) {
  const auto shown = shown_by(placed.piece, sheet);
  bool drops_a_head = false;
  for (std::size_t row = placed.replaced.begin; row < placed.replaced.end; ++row) {
    drops_a_head |=
        !shown.contains(sheet.key(row)) && (opens_section(sheet, row) || !declared_name(sheet[row]).empty());
  }
  if (!drops_a_head) return nullptr;
  const auto is_kept = [&](std::size_t row) {
    return is_wordy(sheet[row]) && sheet.rows_with(sheet.key(row)).size() == 1 && shown.contains(sheet.key(row));
  };
  Rows function;
  for (const Definition& each : sheet.definitions()) {
    const Rows body{each.head,
                    sheet.language().is_prose() ? std::min(each.rows.end, placed.replaced.end) : each.rows.end};
    if (function.has(each.head)) continue;
    if (each.is_function) function = each.rows;
    if (!placed.replaced.has(each.head) || !placed.replaced.contains(body)) continue;
    bool survives = shown.contains(each.name) || shown.contains(sheet.key(each.head));
    for (std::size_t row = body.begin; row < body.end && !survives; ++row) survives = is_kept(row);
    if (!survives) return &each;
  }
  return nullptr;
}

std::vector<Rows> unmarked_gaps(const Sheet& sheet, const Piece& block, Rows spanned) {
  return GapFinder(sheet, block, spanned).find();
}

std::optional<std::string> without_named(const Sheet& sheet, const Piece& block, std::span<const std::string> names) {
  if (names.empty()) return std::nullopt;
  const auto shown = shown_by(block, sheet);
  const auto is_named = [&](std::string_view word) { return std::ranges::count(names, to_lower(word)) > 0; };
  std::string rest;
  std::size_t done = 0;
  for (std::size_t row = 0; row < sheet.size(); ++row) {
    const auto words = words_for(sheet[row], sheet.language().is_prose());
    if (words.empty() || shown.contains(sheet.key(row)) || !std::ranges::all_of(words, is_named)) continue;
    const Rows rows = extent_of(sheet, row);
    const Span span = sheet.span(rows);
    rest.append(Span{done, std::max(done, span.begin)}.in(sheet.text()));
    done = span.end;
    row = std::max(row, rows.end - 1);
  }
  return done == 0 ? std::nullopt : std::optional(rest.append(sheet.text().substr(done)));
}

std::optional<Rows> passed_members(const Sheet& sheet, const PlacedPiece& placed) {
  const auto& [piece, replaced, anchored] = placed;
  for (std::size_t own = 1; own < piece.size() && own < replaced.size(); ++own) {
    const std::size_t first = replaced.begin + own;
    const std::size_t depth = depth_of(piece[own]);
    const bool is_in_table = own == 1 && is_table_head(piece[0]);
    if (piece.rows[own - 1].key != sheet.key(first - 1) || (depth <= depth_of(piece[own - 1]) && !is_in_table)) break;
    if (piece.rows[own].key == sheet.key(first)) continue;
    if (!is_in_table && sheet.function_around(first - 1) != nullptr && !sheet.language().traits.is_json &&
        !sheet.language().traits.is_yaml) {
      break;
    }
    const auto is_it = [&](std::size_t row) {
      return sheet.key(row) == piece.rows[own].key ||
             (!subject_of(piece[own]).empty() && subject_of(sheet[row]) == subject_of(piece[own]));
    };
    std::size_t member = first;
    while (member < replaced.end && !(depth_of(sheet[member]) == depth && is_it(member))) ++member;
    const bool is_moved = std::ranges::count(piece.rows, sheet.key(first), &Piece::Row::key) > 0;
    if (member < replaced.end && member > first + (is_in_table && piece.is_all_there_is() ? 0 : 1) && !is_moved)
      return Rows{first, member};
    break;
  }
  return std::nullopt;
}

bool goes_without_saying(const Sheet& sheet, const Piece& block, Rows beyond) {
  const auto own = definitions_in(block, sheet.language());
  if (own.size() == 1 && own[0].rows.size() == block.size()) return true;
  if (beyond.begin == 0 && !own.empty() && own[0].rows.begin == 0) return true;
  for (std::size_t row = beyond.begin; row < beyond.end; ++row) {
    const bool is_preamble = is_comment_line(sheet[row]) || outline::is_import_line(sheet.language(), sheet[row]) ||
                             sheet[row].starts_with("package ");
    if (is_wordy(sheet[row]) && !(beyond.begin == 0 ? is_preamble : is_closer(sheet[row]))) return false;
  }
  return true;
}

std::optional<Rows> unshown_tail(const Sheet& sheet, const PlacedPiece& placed) {
  const auto& [piece, replaced, anchored] = placed;
  if (replaced.size() == 0 || !sheet.language().traits.indents_blocks) return std::nullopt;
  const Definition* function = sheet.function_around(replaced.end - 1);
  if (function == nullptr || !replaced.has(function->head)) return std::nullopt;
  const Rows tail{replaced.end, function->rows.end};
  const bool is_marked = !piece.ends_sketch && piece.elision_depth > depth_of(sheet[function->head]);
  if (is_marked || tail.size() == 0 || tail.size() >= replaced.end - function->head) return std::nullopt;
  return !piece.is_all_there_is() && firm_anchors(piece, sheet) ? std::nullopt : std::optional(tail);
}

std::optional<std::string_view> comment_in_place_of_code(const Sheet& sheet, const ChangeSet& change) {
  if (sheet.language().is_prose()) return std::nullopt;
  for (const auto& [span, text] : change.splices()) {
    const auto added = wordy_lines(text);
    if (added.empty() || !comment_text(added.back()) || sheet.text().contains(added.back())) continue;
    const std::string words = to_lower(added.back());
    if (words.contains("remov") || words.contains("delet") || words.contains("moved")) continue;
    const auto removed = wordy_lines(span.in(sheet.text()));
    const auto is_lost = [&](std::string_view line) { return !is_comment_line(line) && !text.contains(line); };
    const auto is_new = [&](std::string_view line) { return !is_comment_line(line) && !sheet.text().contains(line); };
    // With no code below it in its scope, it explains nothing there.
    const std::size_t next = sheet.row_from(span.end);
    const std::size_t depth = depth_of(line_around(text, span_of(added.back(), text).begin).in(text));
    const bool dangles = next == sheet.size() || depth_of(sheet[next]) < depth;
    const auto lost = std::ranges::count_if(removed, is_lost);
    if (lost > 0 && (dangles || lost > std::ranges::count_if(added, is_new) + 1)) return added.back();
  }
  return std::nullopt;
}

}  // namespace stet::patch
