// What a sentence or a comment says, by the phrases of data/phrases.txt. That file explains its rules.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>

namespace stet {

class Wording {
 public:
  explicit Wording(std::string_view text);

  /// Whether it fits one of the rules of that name.
  [[nodiscard]] bool is(std::string_view name) const;
  /// In words.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  [[nodiscard]] bool meets(std::string_view condition) const;
  [[nodiscard]] bool has(std::string_view phrase) const;
  [[nodiscard]] std::size_t words_outside(std::string_view phrases) const;

  std::string words_ = " ";  ///< In lower case, with a space on both sides of each, and FILE for a file's name.
  std::size_t size_ = 0;
  bool ends_in_colon_ = false;
};

}  // namespace stet
