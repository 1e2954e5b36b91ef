#include "core/patch/sketch/overloads.h"

#include <algorithm>
#include <set>
#include <string>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/anchors.h"

namespace stet::patch {
namespace {

constexpr std::size_t kMostRowsOfHead = 24;

bool may_overload(const outline::Language& language, std::string_view head) {
  if (language.traits.overloads == outline::Overloads::Signatures) return trim(head).ends_with(';');
  return language.traits.overloads == outline::Overloads::Definitions;
}

/// Without its name and its default.
std::string type_of_parameter(std::string_view parameter) {
  parameter = trim(parameter.substr(0, parameter.find('=')));
  if (const std::size_t colon = parameter.find(": "); colon != std::string_view::npos) {
    parameter.remove_prefix(colon);
  } else if (const std::size_t last = parameter.find_last_of(" *&>"); last != std::string_view::npos) {
    parameter = parameter.substr(0, last + 1);
  }
  std::string type(parameter);
  std::erase_if(type, is_space);
  return type;
}

/// The name and the parameters' types of the function whose head is at that row of a piece or a sheet.
template <class Lines>
std::string signature_at(const Lines& lines, std::size_t head) {
  std::string signature(declared_name(lines[head]));
  std::string text(lines[head].substr(lines[head].find(signature)));
  for (std::size_t row = head + 1; row < std::min(lines.size(), head + kMostRowsOfHead); ++row) text += lines[row];
  int depth = 0;
  for (std::size_t at = text.find('('), begin = at + 1; at < text.size(); ++at) {
    if (std::string_view("([{<").contains(text[at])) ++depth;
    if (std::string_view(")]}>").contains(text[at]) && text[at - 1] != '=' && text[at - 1] != '-') --depth;
    if (depth > 1 || (depth == 1 && text[at] != ',')) continue;
    signature += "," + type_of_parameter(Span{begin, at}.in(text));
    begin = at + 1;
    if (depth == 0) break;
  }
  return signature;
}

/// Whether a row below the head calls `name`, and not as another object's method.
template <class Lines>
bool calls_own_name(const Lines& lines, const Definition& function) {
  for (std::size_t row = function.head; row < function.rows.end; ++row) {
    const std::string_view line = row > function.head ? lines[row] : lines[row].substr(lines[row].find('(') + 1);
    if (trim(line).starts_with("this(")) return true;
    const std::size_t at = line.find(function.name.substr(function.name.rfind(':') + 1) + "(");
    if (at == std::string_view::npos) continue;
    const std::string_view before = line.substr(0, at);
    if (before.ends_with("new ")) continue;
    if (at == 0 || std::string_view(" \t(!{").contains(before.back()) || before.ends_with("this.")) return true;
  }
  return false;
}

/// In Python, a property's setter has its getter's name.
bool is_new_accessor(const Piece& piece, const Definition& own, const Sheet& sheet) {
  if (own.head == own.rows.begin) return false;
  const std::string& decorator = piece.rows[own.head - 1].key;
  return decorator.starts_with("@" + own.name + ".") && sheet.rows_with(decorator).empty();
}

bool is_new_overload(const Piece& piece, const Definition& own, const Sheet& sheet,
                     const std::set<std::string>& shown) {
  const std::string& head = piece.rows[own.head].key;
  if (!may_overload(sheet.language(), head) || (head.contains(')') && !sheet.rows_with(head).empty())) return false;
  auto namesakes = sheet.definitions_named(own.name);
  std::erase_if(namesakes, [](const Definition* each) { return !each->is_function; });
  const std::string signature = signature_at(piece, own.head);
  const auto is_it = [&](const Definition* each) { return signature_at(sheet, each->head) == signature; };
  const auto is_shown = [&](const Definition* each) { return shown.contains(signature_at(sheet, each->head)); };
  const auto recurs = [&](const Definition* each) { return calls_own_name(sheet, *each); };
  if (namesakes.empty() || std::ranges::any_of(namesakes, is_it)) return false;
  return std::ranges::all_of(namesakes, is_shown) ||
         (calls_own_name(piece, own) && std::ranges::none_of(namesakes, recurs));
}

/// Whether the piece leaves the body out, or has most of what is peculiar to it.
bool carries_on_body(const Piece& piece, std::size_t own_head, const Sheet& sheet, std::size_t head) {
  const auto is_deeper = [&](const Piece::Row& row) {
    return depth_of(row.text) > depth_of(piece[own_head]) || row.key.ends_with('{');
  };
  const bool is_open = std::ranges::all_of(std::span(piece.rows).subspan(own_head + 1), is_deeper);
  if (is_open && !piece.ends_sketch && piece.elision_depth > depth_of(piece[own_head])) return true;
  const Definition* function = sheet.function_around(head);
  std::size_t peculiar = 0;
  std::size_t kept = 0;
  for (std::size_t row = head + 1; function != nullptr && row < function->rows.end; ++row) {
    if (sheet.rows_with(sheet.key(row)).size() > 1 || !is_wordy(sheet[row])) continue;
    ++peculiar;
    kept += std::ranges::find(piece.rows, sheet.key(row), &Piece::Row::key) != piece.rows.end() ? 1 : 0;
  }
  return kept >= 2 && 2 * kept >= peculiar;
}

}  // namespace

void mark_overloads(std::vector<Piece>& pieces, const Sheet& sheet) {
  if (sheet.language().is_prose()) return;
  std::set<std::string> shown;
  for (const Piece& piece : pieces) {
    for (std::size_t row = 0; row < piece.size(); ++row) {
      if (!declared_name(piece[row]).empty()) shown.insert(signature_at(piece, row));
    }
  }
  for (Piece& piece : pieces) {
    for (const Definition& own : functions_in(piece)) {
      piece.rows[own.head].heads_overload =
          is_new_accessor(piece, own, sheet) || is_new_overload(piece, own, sheet, shown);
    }
  }
}

std::optional<std::string> doubled_function(const Piece& piece, const Sheet& sheet) {
  if (sheet.language().is_prose()) return std::nullopt;
  const auto are_one = [&](const Definition& a, const Definition& b) {
    const auto between = std::span(piece.rows).subspan(a.rows.end, b.head - a.rows.end);
    const auto is_code = [](const Piece::Row& row) { return !is_comment_line(row.key) || row.key.starts_with("#e"); };
    return a.name == b.name && std::ranges::none_of(between, is_code) &&
           (!may_overload(sheet.language(), piece[b.head]) ||
            signature_at(piece, a.head) == signature_at(piece, b.head));
  };
  const auto own = functions_in(piece);
  const auto first = std::ranges::adjacent_find(own, are_one);
  if (first == own.end() || sheet.definitions_named(first->name).size() != 1) return std::nullopt;
  return first->name;
}

std::optional<std::size_t> doubtful_overload(const PlacedPiece& placed, const Sheet& sheet) {
  const Piece& piece = placed.piece;
  std::set<std::string> shown;
  std::vector<std::size_t> own_heads;
  for (std::size_t row = 0; row < piece.size(); ++row) {
    if (declared_name(piece[row]).empty()) continue;
    shown.insert(signature_at(piece, row));
    if (may_overload(sheet.language(), piece[row]) && !piece.rows[row].heads_overload) own_heads.push_back(row);
  }
  if (own_heads.empty() || firm_anchors(piece, sheet)) return std::nullopt;
  for (std::size_t head = placed.replaced.begin; head < placed.replaced.end; ++head) {
    const std::string_view name = declared_name(sheet[head]);
    if (name.empty() || !sheet[head].contains('(') || shown.contains(signature_at(sheet, head))) continue;
    const auto may_be_new = [&](std::size_t own) {
      return declared_name(piece[own]) == name && !carries_on_body(piece, own, sheet, head);
    };
    if (std::ranges::any_of(own_heads, may_be_new)) return head;
  }
  return std::nullopt;
}

const Definition* defined_twice(const Sheet& sheet, const std::vector<PlacedPiece>& placed, const ChangeSet& change) {
  const auto scope_of = [](const Sheet& rows, const Definition* each) {
    const auto head = rows.opener_above(each->head, depth_of(rows[each->head]));
    return head ? rows.key(*head) : std::string_view();
  };
  const auto stays = [&](std::size_t row) {
    return std::ranges::none_of(placed, [&](const PlacedPiece& each) { return each.replaced.has(row); });
  };
  // Outlining a large file costs many times as much as the rest of a sketch, so the name is looked for first.
  const auto stays_somewhere = [&](std::string_view name) {
    const std::string_view text = sheet.text();
    for (std::size_t at = text.find(name); at < text.size(); at = text.find(name, at + 1)) {
      const std::size_t end = at + name.size();
      if ((end == text.size() || !is_alnum(text[end])) && stays(sheet.row_from(at + 1) - 1)) return true;
    }
    return false;
  };
  std::vector<const Definition*> kept;
  for (const PlacedPiece& each : placed) {
    for (const Definition& own : functions_in(each.piece)) {
      // A decorator may make a namesake a setter or an overload.
      const bool is_decorated = own.head > 0 && each.piece.rows[own.head - 1].key.starts_with('@');
      if (is_decorated || each.piece.rows[own.head].heads_overload || own.name == "init") continue;
      if (!stays_somewhere(own.name)) continue;
      for (const Definition* namesake : sheet.definitions_named(own.name)) {
        if (stays(namesake->head)) kept.push_back(namesake);
      }
    }
  }
  if (kept.empty()) return nullptr;
  const std::string text = change.apply(sheet.text());
  const Sheet merged(text, sheet.language());
  const auto found = std::ranges::find_if(kept, [&](const Definition* namesake) {
    const auto count_in = [&](const Sheet& rows) {
      return std::ranges::count(rows.definitions_named(namesake->name), scope_of(sheet, namesake),
                                [&](const Definition* each) { return scope_of(rows, each); });
    };
    return count_in(sheet) == 1 && count_in(merged) > 1;
  });
  return found == kept.end() ? nullptr : *found;
}

}  // namespace stet::patch
