// What it costs to take a row of a block for a row of the file.
#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/patch/sketch/block.h"

namespace stet::patch {

struct Pair {
  float cost = 0;
  bool is_same = false;
  bool places = false;  ///< It is evidence enough to give a piece its place.
};

/// Which rows count as evidence.
enum class Evidence { AllRows, EndsOfPieces };

class Pairing {
 public:
  /// Only the `nearby` rows of the file will be asked about. A word that many of them have counts for little.
  Pairing(const LineTree& file, const Block& block, std::span<const std::size_t> nearby, Evidence evidence);

  /// Nothing if the one cannot be a version of the other.
  [[nodiscard]] std::optional<Pair> of(std::size_t row, std::size_t file_row) const;
  /// For not matching a row that is first or last in its piece.
  [[nodiscard]] float cost_of_loose_end(std::size_t row) const;

 private:
  enum class Peers { All, Namesakes, NamesakesInItsBlock };
  struct Word {
    std::size_t hash = 0;
    float weight = 0;
  };
  struct Looks {
    std::vector<Word> words;  ///< Sorted.
    float weight = 0;
    const Nature* nature = nullptr;
    bool is_closer = false;
  };

  [[nodiscard]] float worth_of(std::size_t row) const;
  [[nodiscard]] static float similarity(const Looks& ours, const Looks& theirs);
  [[nodiscard]] float similarity_nearby(std::size_t row, std::size_t file_row, Peers peers) const;
  [[nodiscard]] Pair revision_by_words(std::size_t row, std::size_t file_row, bool is_namesake) const;
  [[nodiscard]] Pair revision_of_namesake(std::size_t row, std::size_t file_row, Pair by_words) const;
  [[nodiscard]] std::optional<Pair> revision(std::size_t row, std::size_t file_row) const;
  [[nodiscard]] float share_of(std::size_t row, std::size_t file_row) const;
  [[nodiscard]] bool is_its_definition(std::size_t row, std::size_t file_row) const;
  void find_owners();

  const LineTree& file_;
  const Block& block_;
  Evidence evidence_;
  std::vector<bool> is_anchor_;
  std::vector<Looks> looks_;
  std::unordered_map<std::size_t, Looks> file_looks_;
  std::vector<std::size_t> owners_;  ///< The definition that each row is a part of, in its own piece.
  std::vector<float> shares_;        ///< For a definition: what its rows are worth outside its namesake.
};

}  // namespace stet::patch
