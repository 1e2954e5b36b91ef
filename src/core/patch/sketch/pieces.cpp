#include "core/patch/sketch/pieces.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

class PieceCutter {
 public:
  PieceCutter(std::string_view sketch, const Sheet& sheet) : lines_(split_lines(sketch)), sheet_(sheet) {}

  std::vector<Piece> cut() && {
    pieces_.push_back({.opens_sketch = true});
    for (std::size_t index = 0; index < lines_.size(); ++index) take(index);
    pieces_.back().ends_sketch = true;
    std::erase_if(pieces_, [](const Piece& piece) { return piece.rows.empty() && piece.removal_note.empty(); });
    return std::move(pieces_);
  }

 private:
  void take(std::size_t index) {
    const std::string_view line = without_ending(lines_[index]);
    const auto inside = inline_elision(line);
    const Elision kind = inside ? inside->kind : elision_of(line);
    if (is_blank(line)) {
      gap_.append(line).push_back('\n');
    } else if (is_removal_note(line) && !is_the_files_own(index)) {
      pieces_.back().removal_note = trim(line);
    } else if (kind == Elision::None || is_the_files_own(index) || is_in_example(line, kind)) {
      add_row(std::string(line));
    } else if (inside) {
      // A stub such as `f() { ... }` says nothing about what lies between it and its neighbours.
      const bool is_stub = !inside->after.empty();
      if (is_stub) end_piece(depth_of(line));
      add_row(std::string(inside->before));
      end_piece(depth_of(line) + 1);
      if (is_stub) add_row(std::string(indent_of(line)).append(inside->after));
      if (is_stub) end_piece(depth_of(line));
    } else {
      end_piece(depth_of(line));
    }
  }

  [[nodiscard]] bool is_in_example(std::string_view line, Elision kind) const {
    return sheet_.language().is_prose() && !line.contains("<!--") && in_fence_ &&
           (kind == Elision::Bare || !line.contains("existing"));
  }

  [[nodiscard]] bool is_the_files_own(std::size_t index) const {
    const std::string above = pieces_.back().rows.empty() ? "" : pieces_.back().rows.back().key;
    std::size_t next = index + 1;
    while (next < lines_.size() && is_blank(lines_[next])) ++next;
    const std::string below = next < lines_.size() ? row_key(lines_[next]) : "";
    return std::ranges::any_of(sheet_.rows_with(row_key(lines_[index])), [&](std::size_t row) {
      return (row > 0 && sheet_.key(row - 1) == above) || (row + 1 < sheet_.size() && sheet_.key(row + 1) == below);
    });
  }

  void add_row(std::string text) {
    std::string key = row_key(text);
    if (is_backtick_fence(key)) in_fence_ = key.find_first_not_of('`') != std::string::npos;
    pieces_.back().rows.push_back({std::move(text), std::move(key), std::exchange(gap_, {})});
  }

  void end_piece(std::size_t depth) {
    pieces_.back().elision_depth = depth;
    pieces_.emplace_back();
    gap_.clear();
    in_fence_ = false;
  }

  std::vector<std::string_view> lines_;
  const Sheet& sheet_;
  std::vector<Piece> pieces_;
  std::string gap_;
  bool in_fence_ = false;
};

bool leads_definition(std::string_view line) {
  line = trim(line);
  return is_comment_line(line) || line.starts_with('@') || line.starts_with("template");
}

/// Where the definition with its head at `head` ends, if it does within the piece.
std::optional<std::size_t> end_of_definition(const Piece& piece, std::size_t head) {
  const std::size_t depth = depth_of(piece[head]);
  bool in_braces = piece.rows[head].key.ends_with('{');
  std::size_t row = head + 1;
  for (; row < piece.size(); ++row) {
    const std::string& key = piece.rows[row].key;
    if (depth_of(piece[row]) > depth) continue;
    if (depth_of(piece[row]) < depth || (key != "{" && !is_closer(key))) break;
    if (!is_opener(key)) return row + 1;
    in_braces |= key.ends_with('{');
  }
  const bool is_one_line = piece.rows[head].key.ends_with('}') || piece.rows[head].key.contains("=>");
  const bool goes_on = row == piece.size() && !piece.ends_sketch && piece.elision_depth > depth;
  if (row == head + 1) return is_one_line && !is_opener(piece[head]) ? std::optional(row) : std::nullopt;
  return in_braces || goes_on ? std::nullopt : std::optional(row);
}

std::vector<Definition> sections_in(const Piece& piece) {
  std::vector<Definition> found;
  bool in_fence = false;
  for (std::size_t row = 0; row < piece.size(); ++row) {
    in_fence ^= is_backtick_fence(piece[row]);
    if (in_fence || !piece[row].starts_with('#') || !piece[row].contains("# ")) continue;
    if (!found.empty()) found.back().rows.end = row;
    found.push_back({piece.rows[row].key, {row, piece.size()}, row, false});
  }
  return found;
}

std::vector<Definition> code_definitions_in(const Piece& piece, bool only_functions) {
  std::vector<Definition> found;
  for (std::size_t row = 0, floor = 0; row < piece.size(); ++row) {
    const std::string_view name = declared_name(piece[row]);
    if (name.empty()) continue;
    const std::string words = " " + piece.rows[row].key.substr(0, piece.rows[row].key.find(name));
    const bool is_function = !words.contains(" class ") && !words.contains(" interface ") && !words.contains(" trait ");
    const auto end = is_function || !only_functions ? end_of_definition(piece, row) : std::nullopt;
    if (!end) continue;
    std::size_t first = row;
    while (first > floor && piece.rows[first].gap.empty() && leads_definition(piece[first - 1])) --first;
    found.push_back({std::string(name), {first, *end}, row, is_function});
    floor = *end;
    row = *end - 1;
  }
  return found;
}

}  // namespace

std::string Piece::text() const {
  std::string all;
  for (const Row& row : rows) all.append(&row == rows.data() ? "" : row.gap).append(row.text).push_back('\n');
  return all;
}

std::vector<Piece> pieces_of(std::string_view sketch, const Sheet& sheet) { return PieceCutter(sketch, sheet).cut(); }

std::vector<Definition> definitions_in(const Piece& piece, const outline::Language& language) {
  return language.is_prose() ? sections_in(piece) : code_definitions_in(piece, false);
}

std::vector<Definition> functions_in(const Piece& piece) { return code_definitions_in(piece, true); }

std::vector<Piece> cut_at_definitions(const Piece& piece, const outline::Language& language) {
  std::vector<Piece> parts;
  std::size_t done = 0;
  const auto cut = [&](std::size_t end) {
    if (end == done) return;
    Piece& part = parts.emplace_back();
    const auto rows = std::span(piece.rows).subspan(done, end - done);
    part.rows.assign(rows.begin(), rows.end());
    part.opens_sketch = done == 0 && piece.opens_sketch;
    part.ends_sketch = end == piece.size() && piece.ends_sketch;
    part.elision_depth = end == piece.size() ? piece.elision_depth : depth_of(piece[end]);
    done = end;
  };
  for (const Definition& definition : language.is_prose() ? sections_in(piece) : functions_in(piece)) {
    cut(definition.rows.begin);
    cut(definition.rows.end);
  }
  cut(piece.size());
  return parts;
}

void undo_drift(Piece& piece, const Drift& drift) {
  if (!std::ranges::all_of(piece.rows, [&](const Piece::Row& row) { return drift.undone(row.text).has_value(); })) {
    return;
  }
  for (Piece::Row& row : piece.rows) row.text = *drift.undone(row.text);
  piece.elision_depth = depth_of(drift.undone(std::string(piece.elision_depth, ' ') + ".").value_or("."));
}

}  // namespace stet::patch
