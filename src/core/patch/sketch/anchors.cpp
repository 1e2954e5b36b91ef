#include "core/patch/sketch/anchors.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"

namespace stet::patch {
namespace {

constexpr std::size_t kMostCopiesTried = 64;
constexpr std::size_t kMostLinks = 20'000;
constexpr std::size_t kLookBack = 256;
constexpr double kNeighbourWeight = 0.3;
constexpr double kDroppedRowCost = 0.08;
constexpr double kRivalShare = 0.7;

/// The rows at one end of the piece that agree with the file, from the outside in. Nothing unless two are unique.
std::optional<std::vector<RowPair>> firm_end(const Piece& piece, const Sheet& sheet, bool from_top, bool with_indent) {
  const std::size_t step = from_top ? 1 : static_cast<std::size_t>(-1);
  const std::size_t outermost = from_top ? 0 : piece.size() - 1;
  const auto same = [&](std::size_t row, std::size_t in_file) {
    return in_file < sheet.size() && sheet.key(in_file) == piece.rows[row].key &&
           (!with_indent || indent_of(sheet[in_file]) == indent_of(piece[row]));
  };
  const auto only_place = [&](std::size_t row) -> std::optional<std::size_t> {
    std::optional<std::size_t> found;
    for (const std::size_t in_file : sheet.rows_with(piece.rows[row].key)) {
      if (same(row, in_file) && std::exchange(found, in_file)) return std::nullopt;
    }
    return found;
  };
  std::size_t skipped = 0;
  while (skipped < piece.size() && !only_place(outermost + step * skipped)) ++skipped;
  if (skipped == piece.size()) return std::nullopt;
  std::vector<RowPair> pairs;
  std::size_t unique = 0;
  for (RowPair at{outermost, *only_place(outermost + step * skipped) - step * skipped};
       unique < 2 && at.in_piece < piece.size() && same(at.in_piece, at.in_file);
       at = {at.in_piece + step, at.in_file + step}) {
    unique += only_place(at.in_piece) ? 1 : 0;
    pairs.push_back(at);
  }
  return unique == 2 ? std::optional(std::move(pairs)) : std::nullopt;
}

struct Link {
  RowPair pair;
  double weight = 0;
};

bool is_new_definition(const Piece& piece, const Definition& own, const Sheet& sheet) {
  if (piece.rows[own.head].heads_overload) return true;
  if (!sheet.rows_with(piece.rows[own.head].key).empty() || !sheet.definitions_named(own.name).empty()) return false;
  const auto body = std::span(piece.rows).subspan(own.head + 1, own.rows.end - own.head - 1);
  const auto is_unique = [&](const Piece::Row& row) {
    return sheet.rows_with(row.key).size() == 1 && is_wordy(row.key);
  };
  const auto is_unknown = [&](const Piece::Row& row) { return sheet.rows_with(row.key).empty(); };
  return std::ranges::count_if(body, is_unique) < 2 || std::ranges::any_of(body, is_unknown);
}

class LinkFinder {
 public:
  LinkFinder(const Piece& piece, const Sheet& sheet, const AnchorSearch& search)
      : piece_(piece), sheet_(sheet), search_(search) {}

  /// In the order of the piece. The flag says that some rows have too many copies to try.
  std::pair<std::vector<Link>, bool> find() {
    const std::vector<bool> is_new = rows_of_new_definitions(piece_, sheet_);
    const auto own = definitions_in(piece_, sheet_.language());
    std::vector<Link> links;
    bool overflowed = false;
    for (std::size_t row = 0; row < piece_.size(); ++row) {
      if (is_new[row] || !is_wordy(piece_[row]) ||
          (is_closer(piece_[row]) && !is_opener(piece_[row]) && piece_[row].size() < 24)) {
        continue;
      }
      std::vector<std::size_t> places = copies_of(row);
      double worth = 1;
      if (places.empty() && (search_.by_name || std::ranges::count(own, row, &Definition::head) > 0)) {
        places = namesakes_of(row);
      }
      if (places.empty() && search_.by_subject) places = rows_about(row), worth = 0.5;
      if (places.size() > kMostCopiesTried || links.size() > kMostLinks) {
        overflowed = true;
        continue;
      }
      for (const std::size_t in_file : places) {
        const double support =
            (agree(row - 1, in_file - 1) ? kNeighbourWeight : 0) + (agree(row + 1, in_file + 1) ? kNeighbourWeight : 0);
        links.push_back({{row, in_file}, worth * (0.25 + 1.0 / static_cast<double>(places.size())) + support});
      }
    }
    return {std::move(links), overflowed};
  }

 private:
  [[nodiscard]] bool agree(std::size_t row, std::size_t in_file) const {
    return row < piece_.size() && in_file < sheet_.size() && piece_.rows[row].key == sheet_.key(in_file);
  }

  [[nodiscard]] std::vector<std::size_t> copies_of(std::size_t row) const {
    const auto all = sheet_.rows_with(piece_.rows[row].key);
    const auto first = std::ranges::lower_bound(all, search_.within.begin);
    return {first, first + std::min<std::ptrdiff_t>(std::ranges::lower_bound(all, search_.within.end) - first,
                                                    kMostCopiesTried + 1)};
  }

  [[nodiscard]] std::vector<std::size_t> namesakes_of(std::size_t row) const {
    const std::string_view name = sheet_.language().is_prose() ? "" : declared_name(piece_[row]);
    std::vector<std::size_t> heads;
    if (name.empty()) return heads;
    for (const Definition* definition : sheet_.definitions_named(name)) {
      if (search_.within.has(definition->head)) heads.push_back(definition->head);
    }
    return heads;
  }

  [[nodiscard]] std::vector<std::size_t> rows_about(std::size_t row) const {
    constexpr std::size_t kMostComparisons = 1'000'000;
    const std::string_view subject = subject_of(piece_[row]);
    std::vector<std::size_t> found;
    if (subject.empty() || subject == "return" || piece_.size() * search_.within.size() > kMostComparisons) {
      return found;
    }
    for (std::size_t in_file = search_.within.begin; in_file < search_.within.end; ++in_file) {
      if (depth_of(sheet_[in_file]) == depth_of(piece_[row]) && subject_of(sheet_[in_file]) == subject) {
        found.push_back(in_file);
      }
    }
    return found;
  }

  const Piece& piece_;
  const Sheet& sheet_;
  const AnchorSearch& search_;
};

Anchors heaviest_chain(const std::vector<Link>& links) {
  std::vector<double> totals(links.size());
  std::vector<std::optional<std::size_t>> previous(links.size());
  for (std::size_t last = 0; last < links.size(); ++last) {
    const RowPair to = links[last].pair;
    totals[last] = links[last].weight;
    for (std::size_t before = last - std::min(last, kLookBack); before < last; ++before) {
      const RowPair from = links[before].pair;
      if (from.in_piece >= to.in_piece || from.in_file >= to.in_file) continue;
      const std::size_t skipped = to.in_file - from.in_file;
      const std::size_t dropped = skipped - std::min(skipped, to.in_piece - from.in_piece);
      const double total = totals[before] + links[last].weight - kDroppedRowCost * static_cast<double>(dropped);
      if (total > totals[last]) totals[last] = total, previous[last] = before;
    }
  }
  Anchors chain;
  if (links.empty()) return chain;
  std::optional<std::size_t> at = static_cast<std::size_t>(std::ranges::max_element(totals) - totals.begin());
  chain.weight = totals[*at];
  for (; at; at = previous[*at]) chain.pairs.push_back(links[*at].pair);
  std::ranges::reverse(chain.pairs);
  return chain;
}

}  // namespace

std::vector<bool> rows_of_new_definitions(const Piece& piece, const Sheet& sheet) {
  std::vector<bool> is_new(piece.size());
  if (sheet.language().is_prose()) return is_new;
  const auto mark = [&](const Piece& part, std::size_t offset) {
    for (const Definition& own : definitions_in(part, sheet.language())) {
      if (!is_new_definition(part, own, sheet)) continue;
      for (std::size_t row = own.rows.begin; row < own.rows.end; ++row) is_new[offset + row] = true;
    }
  };
  mark(piece, 0);
  std::size_t offset = 0;
  for (const Piece& part : cut_at_definitions(piece, sheet.language())) {
    mark(part, std::exchange(offset, offset + part.size()));
  }
  return is_new;
}

std::optional<Anchors> firm_anchors(const Piece& piece, const Sheet& sheet) {
  for (const bool with_indent : {true, false}) {
    auto top = firm_end(piece, sheet, true, with_indent);
    auto bottom = top ? firm_end(piece, sheet, false, with_indent) : std::nullopt;
    if (!bottom || top->front().in_file > bottom->back().in_file || top->back().in_file > bottom->front().in_file) {
      continue;
    }
    std::ranges::reverse(*bottom);
    for (const auto& pair : *bottom) {
      if (pair.in_piece > top->back().in_piece && pair.in_file > top->back().in_file) top->push_back(pair);
    }
    if (top->back().in_piece + 1 == piece.size()) return Anchors{std::move(*top), 4, {}};
  }
  return std::nullopt;
}

Anchors best_anchors(const Piece& piece, const Sheet& sheet, const AnchorSearch& search) {
  constexpr std::size_t kMostRivals = 8;
  auto [links, overflowed] = LinkFinder(piece, sheet, search).find();
  Anchors best = heaviest_chain(links);
  if (best.pairs.empty()) return best;
  if (overflowed && best.weight < 1.25) return {};
  // A rival claims the same rows of the piece. A chain for its other rows is not a rival, but a part left over.
  const Rows claimed{best.pairs.front().in_piece, best.pairs.back().in_piece + 1};
  std::erase_if(links, [&](const Link& link) { return !claimed.has(link.pair.in_piece); });
  for (Rows taken = best.rows(); best.rivals.size() < kMostRivals;) {
    std::erase_if(links, [&](const Link& link) { return taken.has(link.pair.in_file); });
    const Anchors rival = heaviest_chain(links);
    if (rival.weight < kRivalShare * best.weight) break;
    best.rivals.push_back(taken = rival.rows());
  }
  return best;
}

}  // namespace stet::patch
