// Whether two descriptions speak of the same problem: a cosine over weighted words and identifiers.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace stet::review {

/// Words that most of the texts share count for less, so the texts are weighed together.
class Likeness {
 public:
  explicit Likeness(const std::vector<std::string_view>& texts);
  /// From 0 to 1, for two indexes into the texts.
  [[nodiscard]] double between(std::size_t a, std::size_t b) const;

 private:
  struct Term {
    std::uint32_t id = 0;
    double weight = 0;
  };
  std::vector<std::vector<Term>> vectors_;  ///< Each sorted by id, and of length 1.
};

/// The likeness that `merge.similarityThreshold` stands for. 0 and 1 stay; 0.7 is the value that groups best.
[[nodiscard]] double likeness_for_threshold(double threshold);

}  // namespace stet::review
