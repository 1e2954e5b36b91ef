#include "core/outline/piecewise_parse.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/base/word_list.h"
#include "core/outline/grammars.h"

namespace stet::outline {

bool PiecewiseParse::suits(const Language& language, std::string_view text) {
  constexpr std::size_t kFewestPieces = 16;
  const Grammar* grammar = language.traits.grammar;
  return grammar != nullptr && !grammar->nodes.divisible.empty() && text.size() >= kFewestPieces * kPieceSize &&
         can_parse(*grammar, text);
}

PiecewiseParse::PiecewiseParse(const Language& language, std::string_view text, std::size_t piece_size)
    : language_(language),
      converted_(as_parsed(text)),
      text_(converted_.empty() ? text : converted_),
      piece_size_(piece_size),
      bodies_(large_bodies(text_, piece_size)),
      is_read_(bodies_.size()) {}

bool PiecewiseParse::run(const Visit& visit, Visit rest) {
  if (bodies_.empty()) return false;
  rest_ = std::move(rest);
  read_body(0, "", visit);
  return !has_failed_ && std::ranges::count(is_read_, false) == 0;
}

void PiecewiseParse::each_child(TSNode node, const Visit& visit) {
  const Span extent = extent_of(node);
  if (extent.size() > piece_size_ + 2 && is_among(type_of(node), language_.traits.grammar->nodes.divisible)) {
    const Span inside{extent.begin + 1, extent.end - 1};
    const auto body = std::ranges::lower_bound(bodies_.begin() + 1, bodies_.end(), inside, {}, &LargeBody::inside);
    if (body != bodies_.end() && body->inside == inside) {
      read_body(static_cast<std::size_t>(body - bodies_.begin()), type_of(node), visit);
      return;
    }
  }
  for (const TSNode child : named_children(node)) visit(child);
}

void PiecewiseParse::read_body(std::size_t body, std::string_view type, const Visit& visit) {
  constexpr std::size_t kMostTries = 4;
  const auto& [inside, commas, statement_ends] = bodies_[body];
  const std::vector<std::size_t>& cuts = is_among(type, "object array") ? commas : statement_ends;
  is_read_[body] = true;
  levels_.push_back({body, type});
  std::size_t from = inside.begin;
  for (std::size_t cut = 0, tries = 0; !has_failed_ && from < inside.end;) {
    const bool is_last = cut >= cuts.size();
    const auto next = read_piece({from, is_last ? inside.end : cuts[cut]}, visit);
    // A piece that ends badly, or is all one item, is doubled.
    const bool is_stuck = next.value_or(from) == from;
    cut += is_stuck ? std::size_t{1} << tries++ : 1;
    if (!is_stuck) tries = 0;
    has_failed_ = has_failed_ || (!next && (is_last || tries >= kMostTries));
    from = next.value_or(from);
  }
  levels_.pop_back();
}

std::optional<std::size_t> PiecewiseParse::read_piece(Span piece, const Visit& visit) {
  const std::vector<Span> ranges = ranges_around(piece);
  if (ranges.empty()) return std::nullopt;
  const auto tree = SyntaxTree::parse(*language_.traits.grammar, text_, ranges);
  if (!tree || ts_node_has_error(tree->root())) return std::nullopt;
  const Level level = levels_.back();
  const TSNode holder = level.body == 0 ? tree->root() : node_of(level.body, tree->root());
  const auto is_no_body = [&](std::size_t body) { return ts_node_is_null(node_of(body, tree->root())); };
  if ((level.body > 0 && type_of(holder) != level.type) ||
      std::ranges::any_of(outermost_bodies_in(piece), is_no_body)) {
    return std::nullopt;
  }
  std::vector<TSNode> items = named_children(holder);
  std::size_t next = piece.end;
  if (piece.end < bodies_[level.body].inside.end) {
    while (!items.empty() && is_comment_node(items.back())) items.pop_back();
    if (items.size() < 2) return piece.begin;
    next = extent_of(items.back()).begin;
    items.pop_back();
  }
  for (const TSNode item : items) {
    levels_.back().item = extent_of(item);
    visit(item);
    for (const std::size_t body : outermost_bodies_in(extent_of(item))) {
      if (!is_read_[body]) read_body(body, type_of(node_of(body, item)), rest_);
    }
  }
  return next;
}

/// None if what holds the piece is so long that parsing it again for each would cost too much.
std::vector<Span> PiecewiseParse::ranges_around(Span piece) const {
  std::vector<Span> ranges;
  std::size_t size = 0;
  const auto add = [&](Span span) {
    for (const std::size_t body : outermost_bodies_in(span)) {
      ranges.push_back({std::exchange(span.begin, bodies_[body].inside.end), bodies_[body].inside.begin});
      size += ranges.back().size();
    }
    ranges.push_back(span);
    size += span.size();
  };
  for (std::size_t i = 1; i < levels_.size(); ++i)
    add({levels_[i - 1].item.begin, bodies_[levels_[i].body].inside.begin});
  const std::size_t size_above = size;
  add(piece);
  size = size_above;
  for (std::size_t i = levels_.size(); i-- > 1;) add({bodies_[levels_[i].body].inside.end, levels_[i - 1].item.end});
  return size <= 2 * kPieceSize ? ranges : std::vector<Span>();
}

/// With their brackets.
std::vector<std::size_t> PiecewiseParse::outermost_bodies_in(Span span) const {
  std::vector<std::size_t> found;
  for (auto body = bodies_.begin() + 1;; span.begin = body->inside.end) {
    body = std::partition_point(body, bodies_.end(), [&](const LargeBody& b) { return b.inside.begin <= span.begin; });
    if (body == bodies_.end() || body->inside.end >= span.end) return found;
    found.push_back(static_cast<std::size_t>(body - bodies_.begin()));
  }
}

/// Null unless the parser agrees that these brackets pair, and hold a list.
TSNode PiecewiseParse::node_of(std::size_t body, TSNode root) const {
  const Span extent{bodies_[body].inside.begin - 1, bodies_[body].inside.end + 1};
  const TSNode node = ts_node_descendant_for_byte_range(root, static_cast<std::uint32_t>(extent.begin),
                                                        static_cast<std::uint32_t>(extent.end));
  const bool fits = is_among(type_of(node), language_.traits.grammar->nodes.divisible) && extent_of(node) == extent;
  return fits ? node : TSNode{};
}

}  // namespace stet::outline
