// How alike two lines are spelt, in any script and with any typo.
#pragma once
#include <bitset>
#include <string_view>

namespace stet {

/// The pairs of neighbouring bytes in a trimmed line, hashed: "tap" has "^t", "ta" and "ap". It shares two of them
/// with "tan", and the two words have four in all, so their overlap is 0.5.
class BytePairs {
 public:
  explicit BytePairs(std::string_view line);

  /// The Jaccard index, from 0 to 1. Blank lines are alike. Lines that differ may still give 1.
  [[nodiscard]] double overlap(const BytePairs& other) const;

 private:
  std::bitset<1024> pairs_;
};

}  // namespace stet
