#pragma once
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "core/anchor/letters.h"

namespace stet::anchor {

/// Finds strings among a text's letters: by scanning at first, and through an index once the scans have cost as much
/// as building it would.
class Haystack {
 public:
  /// The shortest needle that the index can find.
  static constexpr std::size_t kPiece = 8;

  explicit Haystack(Letters letters) : letters_(std::move(letters)) {}

  [[nodiscard]] const Letters& letters() const { return letters_; }
  /// Fills `hits` with every place where `needle` begins, in no order. False if there are more than `most`.
  [[nodiscard]] bool find_all(std::string_view needle, std::size_t most, std::vector<std::size_t>& hits);

 private:
  struct Key {
    std::size_t bucket = 0;
    std::uint32_t tag = 0;  ///< Tells most of a bucket's other grams apart without a look at the text.
  };
  struct Hashing {
    int bucket_bits = 0;
    int tag_bits = 0;
    [[nodiscard]] std::uint32_t tag_mask() const { return (1U << tag_bits) - 1; }
    [[nodiscard]] Key key_of(const char* gram) const;
  };

  void build_index();
  [[nodiscard]] bool look_up(std::string_view needle, std::size_t most, std::vector<std::size_t>& hits) const;

  Letters letters_;
  std::size_t scans_ = 0;
  Hashing hashing_;
  /// For each sampled gram, its number and then its tag. Those of one bucket lie together, to be read in one sweep.
  std::vector<std::uint32_t> entries_;
  std::vector<std::uint32_t> starts_;  ///< Of each bucket in `entries_`, and then their end.
};

}  // namespace stet::anchor
