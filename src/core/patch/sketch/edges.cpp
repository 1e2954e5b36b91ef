#include "core/patch/sketch/edges.h"

#include <algorithm>
#include <limits>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/costs.h"

namespace stet::patch {
namespace {

constexpr int kEndOfFile = std::numeric_limits<int>::min();

bool is_statement(const Nature& nature) { return !nature.is_definition() && !nature.leads(); }

}  // namespace

Edges::Edges(const LineTree& file, const Block& block, NamedPlace named) : file_(file), block_(block), named_(named) {
  for (std::size_t gap = 0; gap <= block.size(); ++gap) {
    tails_.push_back(tail_at(gap));
    std::size_t head = gap < block.size() ? block[gap].head : kNoRow;
    // A comment at the end of a table may as well stand above the next.
    if (head != kNoRow && block[head].depth < 0 && block.tree().nature(gap).leads() && block.gap(gap + 1).ends_piece())
      head = kNoRow;
    const bool is_path = head != kNoRow && block.tree().nature(head).is_container() && block.is_on_path(head);
    leaving_.push_back(head == kNoRow || !block.is_known(head) ? 0 : is_path ? cost::kLeavesClass : cost::kLeavesBlock);
  }
  functions_.assign(block.size() + 1, kNoRow);
  // With a comment that may be an elision, no function is surely whole.
  for (std::size_t row = 0; row < block.size() && !block.has_hints(); ++row) {
    if (functions_[row + 1] != kNoRow || block.tree().nature(row).kind != Nature::Kind::Function ||
        !block.is_whole(row))
      continue;
    const bool has_closer = block[block[row].end - 1].closes && block[block[row].end - 1].head == row;
    if (!has_closer && block.gap(block[row].end).is_marked()) continue;
    const std::size_t last_gap = block[row].end - (has_closer ? 1 : 0);
    for (std::size_t gap = row + 1; gap <= last_gap; ++gap) functions_[gap] = row;
  }
  if (block.tree().nature(0).kind != Nature::Kind::Import) return;
  constexpr std::size_t kLongestPreamble = 100;
  const std::size_t end = std::min(file.size(), kLongestPreamble);
  while (first_import_ < end && file.nature(first_import_).kind != Nature::Kind::Import) ++first_import_;
  if (first_import_ == end)
    first_import_ = file.nature(0).is_definition() || !file.nature(0).label.empty() ? 0 : kNoRow;
  if (first_import_ != kNoRow && file[first_import_].text.contains("__future__")) ++first_import_;
}

bool Edges::is_rewritten(std::size_t gap, std::size_t file_row, std::size_t count) const {
  return functions_[gap] != kNoRow && std::ranges::any_of(block_.namesakes(functions_[gap]), [&](std::size_t head) {
           return head < file_row && file_row + count <= file_[head].end && file_[file_row].depth > file_[head].depth;
         });
}

int Edges::depth_at(std::size_t file_row) const { return file_row < file_.size() ? file_[file_row].depth : kEndOfFile; }

Edges::Tail Edges::tail_at(std::size_t gap) const {
  const Gap& below = block_.gap(gap);
  if (gap == 0 || below.kind == Gap::Kind::None) return {};
  const LineTree& tree = block_.tree();
  Tail tail;
  for (std::size_t row = gap - 1, head = tree[row].head; head != kNoRow && head >= block_.piece_of(gap - 1);
       row = head, head = tree[row].head) {
    const Nature& nature = tree.nature(head);
    const bool shows_only_new = tree.nature(row).is_definition() && !block_.is_known(row) && nature.is_container() &&
                                tree.lead_of(row) <= head + 2 && !below.is_marked();
    const bool is_last = tree[head].end == gap || (tree[gap].closes && tree[gap].head == head);
    if (shows_only_new && is_last) return {tree[head].depth, cost::kNewMemberFirst, true};
    if (tree[head].end != gap || tree[gap - 1].closes || !block_.is_whole(head) || !block_.is_known(head)) continue;
    if (nature.kind == Nature::Kind::Function) {
      const bool is_set_apart = !below.is_marked() || below.has_blank_above || below.indent > 0;
      tail = {tree[head].depth, is_set_apart ? cost::kFunctionGoesOn : cost::kBlockGoesOn, !below.is_marked()};
    } else if (tail.cost == 0 && row == gap - 1 && !below.is_marked() && block_.namesakes(row).empty()) {
      tail = {tree[head].depth, cost::kBlockGoesOn};
    } else if (tail.cost == 0 && nature.kind == Nature::Kind::Section && below.is_marked()) {
      tail = {tree[head].depth, cost::kSectionGoesOn};
    }
  }
  return tail;
}

float Edges::cost_of_tail(std::size_t gap, std::size_t file_row, int shift, bool is_matched) const {
  const Tail& tail = tails_[gap];
  return depth_at(file_row) > tail.depth + shift && (tail.is_sure || !is_matched) ? tail.cost : 0;
}

bool Edges::ends_block(std::size_t gap, std::size_t file_row, int shift) const {
  // What goes from a function that is given whole is not counted, so these rows lie beyond it.
  return functions_[gap] == kNoRow && tails_[gap].cost >= cost::kBlockGoesOn &&
         depth_at(file_row) <= tails_[gap].depth + shift;
}

float Edges::cost_of_leaving(std::size_t gap, int depth, int shift) const {
  return leaving_[gap] > 0 && depth <= block_[block_[gap].head].depth + shift ? leaving_[gap] : 0;
}

bool Edges::is_dead_end(const LineTree& tree, std::size_t row, int depth) {
  while (tree[row].head != kNoRow && (tree[row].depth > depth || tree[row].closes)) row = tree[row].head;
  if (tree[row].depth != depth || tree.nature(row).label != "return") return false;
  // Ruby and Perl put a condition behind it.
  return !tree[row].text.contains(" if ") && !tree[row].text.contains(" unless ");
}

bool Edges::tears_above(std::size_t gap, std::size_t file_row, int shift) const {
  const int depth = block_[gap].depth + shift;
  if (depth < 0 || file_.language().is_prose()) return block_[gap].indent + shift < 0;
  if (is_closer(block_[gap].text)) return false;
  if (file_row < file_.size() && depth < file_[file_row].depth + (file_[file_row].closes ? 1 : 0)) return true;
  if (file_row == 0) return depth > file_[0].depth;
  if (is_statement(block_.tree().nature(gap)) && is_dead_end(file_, file_row - 1, depth)) return true;
  const Row& above = file_[file_row - 1];
  const bool parts_decorator = file_.nature(file_row - 1).kind == Nature::Kind::Decorator &&
                               !block_.tree().nature(gap).leads() && !block_.is_known(gap);
  return parts_decorator || (depth > above.depth && !file_.opens(file_row - 1));
}

bool Edges::tears_below(std::size_t gap, std::size_t file_row, int shift, bool is_revised) const {
  if (file_.language().is_prose()) return false;
  const Row& last = block_[gap - 1];
  const int depth = last.depth + shift;
  const int next = depth_at(file_row);
  const bool closes = file_row < file_.size() && file_[file_row].closes && trim(file_[file_row].text) != "{";
  if (is_opener(last.text) && !block_.tree().nature(gap - 1).leads()) return next + (closes ? 1 : 0) <= depth;
  // A row that is not complete may go on in any way.
  const bool is_complete =
      is_closer(last.text) || trim_end(last.text).ends_with(';') ||
      (is_revised ? is_opener(file_[file_row - 1].text) && !is_opener(last.text) : !block_.is_known(gap - 1));
  if (closes ? next >= depth : next > depth && is_complete && last.depth >= 0) return true;
  if (next != kEndOfFile && !closes && is_statement(file_.nature(file_row)) &&
      is_dead_end(block_.tree(), gap - 1, next - shift))
    return true;
  // A new block whose closing row is missing.
  const std::size_t head = last.closes ? block_[last.head].head : last.head;
  return head != kNoRow && head >= block_.piece_of(gap - 1) && !block_.is_whole(head) && block_[head].end == gap &&
         !block_.gap(gap).is_marked() && next + (closes ? 1 : 0) <= block_[head].depth + shift;
}

float Edges::cost_of_place(std::size_t gap, std::size_t file_row, int shift, bool takes_away) const {
  const LineTree& tree = block_.tree();
  std::size_t unit = gap - 1;
  const auto is_in_piece = [&](std::size_t head) {
    for (std::size_t row = head + 1; row <= unit; ++row) {
      if (block_.gap(row).kind != Gap::Kind::None && (block_.gap(row).ends_piece() || block_.is_known(head)))
        return false;
    }
    return true;
  };
  while (tree[unit].head != kNoRow && is_in_piece(tree[unit].head)) unit = tree[unit].head;
  const Nature& nature = tree.nature(unit);
  const bool is_first = block_.piece_of(unit) == 0 && !block_.gap(0).is_marked();
  // Only statements at a usual place may as well be new versions of those that are there.
  if (takes_away && (named_.row != kNoRow || nature.is_definition())) return cost::kUnplaced;
  if (named_.row != kNoRow) {
    const bool is_there = file_row == named_.row && tree[unit].indent + shift == named_.indent;
    return is_there ? cost::kUsualPlace - cost::kMargin : cost::kUnplaced;
  }
  if (nature.kind == Nature::Kind::Import && is_first) {
    const bool is_all = gap == block_.size() && !block_.is_marked();
    return file_row != first_import_ ? cost::kUnplaced : is_all ? cost::kLikeliestPlace : cost::kUsualPlace;
  }
  const Gap& below = block_.gap(gap);
  const bool is_last_of_scope = depth_at(file_row) < tree[unit].depth + shift;
  const bool ends_sketch = gap == block_.size() && !below.is_marked();
  const bool is_usual =
      tree[unit].head != kNoRow
          ? nature.is_definition() || ends_sketch || (below.is_marked() && below.indent < tree[unit].indent)
          : ends_sketch && !is_first && (nature.is_definition() || file_row == file_.size());
  if (!is_last_of_scope) return cost::kUnplaced;
  return is_usual ? cost::kUsualPlace : cost::kLikeliestPlace;
}

}  // namespace stet::patch
