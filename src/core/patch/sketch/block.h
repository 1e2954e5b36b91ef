// A plain block as the alignment sees it: a tree of rows, with a gap above each row and one below the last.
#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/patch/sketch/line_tree.h"

namespace stet::patch {

struct Gap {
  enum class Kind {
    None,     ///< Rows of the file that would lie here are deleted.
    Seam,     ///< Between definitions that are listed because they change. Rows may be skipped, at a price.
    Edge,     ///< An end of the block.
    Hint,     ///< A comment that may be an elision.
    Elision,  ///< The wildcard.
  };
  Kind kind = Kind::None;
  int indent = 0;  ///< Of its comment.
  bool has_blank_above = false;
  bool has_blank_below = false;
  std::string note;  ///< The comment.

  [[nodiscard]] bool ends_piece() const { return kind >= Kind::Edge; }
  [[nodiscard]] bool is_marked() const { return kind >= Kind::Hint; }
};

/// How to take the comments that may or may not be elisions.
enum class Hints { AsElisions, AsText };

class Block {
 public:
  Block(std::string_view text, const LineTree& file, Hints hints);

  [[nodiscard]] const LineTree& tree() const { return tree_; }
  [[nodiscard]] std::size_t size() const { return tree_.size(); }
  [[nodiscard]] const Row& operator[](std::size_t row) const { return tree_[row]; }
  [[nodiscard]] const Gap& gap(std::size_t row) const { return gaps_[row]; }
  [[nodiscard]] bool is_marked() const { return is_marked_; }
  [[nodiscard]] bool has_hints() const { return has_hints_; }
  /// What it costs to write its hints, if it takes them as text.
  [[nodiscard]] float cost_of_hints() const { return cost_of_hints_; }
  [[nodiscard]] bool is_rescaled() const { return is_rescaled_; }

  /// The rows of the file that are the same as this one, in order.
  [[nodiscard]] std::span<const std::size_t> copies(std::size_t row) const;
  /// The rows of the file that have its label. Sought for definitions, settings, and rows without a copy.
  [[nodiscard]] std::span<const std::size_t> namesakes(std::size_t row) const { return namesakes_[row]; }
  /// Its namesakes if it has any or is a definition, and otherwise its copies.
  [[nodiscard]] std::span<const std::size_t> relatives(std::size_t row) const {
    return !namesakes(row).empty() || tree_.nature(row).is_definition() ? namesakes(row) : copies(row);
  }
  [[nodiscard]] bool is_known(std::size_t row) const { return !relatives(row).empty(); }
  /// The first row of the piece that has this row.
  [[nodiscard]] std::size_t piece_of(std::size_t row) const { return pieces_[row]; }
  /// Whether it is first or last in its piece.
  [[nodiscard]] bool is_outermost(std::size_t row) const {
    return gaps_[row].ends_piece() || gaps_[row + 1].ends_piece();
  }
  /// Whether it is outermost, and the file has it and the next one in, once and together.
  [[nodiscard]] bool is_firm_end(std::size_t row) const;
  /// Whether it is outermost, or else the file has it once and no new row lies between it and an end of its piece.
  [[nodiscard]] bool is_anchor(std::size_t row) const;
  /// Whether the row's own block is there from head to end, with no elision.
  [[nodiscard]] bool is_whole(std::size_t row) const;
  /// Whether the file has the row with all of its block.
  [[nodiscard]] bool is_unchanged(std::size_t row) const;
  /// An excerpt has what changes. A block that also has several functions as they are is not saving space.
  [[nodiscard]] bool repeats_functions() const;
  /// Whether its piece has nothing above the row but the heads that lead to it.
  [[nodiscard]] bool is_on_path(std::size_t row) const;
  /// Whether the gap lies between members, and none of those around it is shown only as context.
  [[nodiscard]] bool is_between_changes(std::size_t row) const { return between_changes_[row]; }
  /// The ways in which its margin may differ from the file's, likeliest first.
  [[nodiscard]] const std::vector<int>& shifts() const { return shifts_; }

  /// The text with its pieces and definitions in the file's order, if they are in another.
  [[nodiscard]] std::optional<std::string> in_order_of_file() const;

 private:
  [[nodiscard]] std::string_view take_gaps(std::string_view text, Hints hints);
  void find_relatives();
  void drop_false_namesakes(std::size_t row);
  void find_shifts();
  void find_seams();

  const LineTree* file_;
  std::unique_ptr<std::string> text_ = std::make_unique<std::string>();
  std::vector<Gap> gaps_{Gap{Gap::Kind::Edge}};
  bool is_marked_ = false;
  bool has_hints_ = false;
  bool is_rescaled_ = false;
  float cost_of_hints_ = 0;
  LineTree tree_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> copies_;
  std::vector<std::vector<std::size_t>> namesakes_;
  std::vector<std::size_t> pieces_;
  std::vector<bool> between_changes_;
  std::vector<int> shifts_;
};

}  // namespace stet::patch
