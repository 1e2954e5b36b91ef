// Whether two descriptions speak of the same problem: a cosine over weighted words and identifiers.
#pragma once
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace stet::review {

/// What `merge.similarityThreshold` stands for by default. It groups best under cross-validation: docs/benchmarks.md.
inline constexpr double kLikely = 0.24;
/// Words this alike say the same, whatever category and severity came with them.
inline constexpr double kSure = 0.6;

/// Words that most of the texts share count for less, so the texts are weighed together.
class Likeness {
 public:
  struct Text {
    std::string_view description;
    std::string code;  ///< What it is about. Any two remarks on a line name its variables, so those words do not count.
  };
  explicit Likeness(const std::vector<Text>& texts);
  /// From 0 to 1, for two indexes into the texts.
  [[nodiscard]] double between(std::size_t a, std::size_t b) const;

 private:
  struct Term {
    std::uint32_t id = 0;
    double weight = 0;
  };
  std::vector<std::vector<Term>> vectors_;  ///< Each sorted by id, and of length 1.
};

/// Whether each description names something, in `code` or in backticks, that the other does not, as two remarks on two
/// of a line's variables do.
[[nodiscard]] bool name_different_things(std::string_view a, std::string_view b, std::string_view code);

/// The likeness that `merge.similarityThreshold` stands for. 0 and 1 stay, and 0.7 is kLikely.
[[nodiscard]] double likeness_for_threshold(double threshold);

/// In a script without gaps, each pair of neighbouring characters stands for a word.
[[nodiscard]] std::vector<std::string_view> words_in(std::string_view text);
/// The stems of its words but the commonest, and each identifier both whole and in parts.
[[nodiscard]] std::set<std::string> terms_in(std::string_view text);

}  // namespace stet::review
