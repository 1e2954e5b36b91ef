// Many quotes in one large file. Placing each in the whole text would cost edits times size, so an index says which
// few lines a quote can fit, and the usual rules run on those alone.
#pragma once
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// Holds a copy of a Draft's text, and runs ahead of it until flush().
class BulkPlacer {
 public:
  /// For the edits from `first` on that name the same file as that one. Nothing if an index would not pay.
  [[nodiscard]] static std::optional<BulkPlacer> of(const Draft& draft, std::span<const Edit> edits, std::size_t first);

  /// Makes the edit with this index, if it has one plain fit. Otherwise it must be placed in the whole text.
  [[nodiscard]] bool make(const Draft& draft, std::size_t index, const Edit::Action& action);
  /// Brings the draft up to date.
  void flush(Draft& draft);
  /// Takes in a change that is being made to the draft, after flush().
  void follow(const ChangeSet& change);

 private:
  /// Some whole lines of the text.
  struct Cell {
    std::string text;
    std::string skeleton;
    std::size_t size_in_draft = 0;
    bool is_ahead = false;
  };
  /// A line that every fit of a quote has, and the slot of the rarest run of bytes in it.
  struct Witness {
    std::string skeleton;
    std::uint32_t slot = 0;
  };
  struct CellRange {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  BulkPlacer() = default;
  void choose_witnesses(const std::map<std::size_t, std::vector<std::string>>& quotes);
  void index_cell(std::size_t cell);
  [[nodiscard]] std::uint32_t slot_at(const char* bytes) const;
  [[nodiscard]] std::optional<CellRange> cells_with(const Witness& witness) const;
  [[nodiscard]] std::optional<CellRange> with_margin(CellRange cells, std::size_t lines) const;
  void take(const ChangeSet& change, std::size_t first_cell, bool is_ahead);

  std::vector<Cell> cells_;
  int slot_bits_ = 0;
  std::vector<bool> is_watched_;
  /// For each witness's slot, the cells that have ever had it.
  std::map<std::uint32_t, std::vector<std::size_t>> seen_in_;
  /// For each edit, of its old side as given, then of its other readings and its new side. Empty where there is none.
  std::map<std::size_t, std::vector<Witness>> witnesses_;
  bool is_ahead_ = false;
  bool is_spent_ = false;  ///< A cell has grown so large that the index no longer pays.
};

}  // namespace stet::patch
