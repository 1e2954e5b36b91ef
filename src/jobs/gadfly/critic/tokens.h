// A block of prose as words and punctuation, each looked up once.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/outline/prose.h"

namespace stet::gadfly {

/// 0 stands for every word that no rule names.
using WordId = std::uint32_t;

/// The words that rules name, in lower case and with straight apostrophes.
class Vocabulary {
 public:
  WordId add(std::string_view word);
  [[nodiscard]] WordId find(std::string_view word) const;
  /// One more than the highest id.
  [[nodiscard]] std::size_t size() const { return ids_.size() + 1; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, WordId, Hash, std::equal_to<>> ids_;
};

/// Bits of Token::shape.
namespace shape {
inline constexpr unsigned kWord = 1;
inline constexpr unsigned kNumber = 2;
inline constexpr unsigned kYear = 4;
inline constexpr unsigned kName = 8;  ///< Capitalised, though it opens no sentence.
inline constexpr unsigned kCode = 16;
inline constexpr unsigned kLink = 32;
inline constexpr unsigned kCited = 64;  ///< In quotation marks or italics: someone else's words, or a word as a word.
}  // namespace shape

struct Token {
  std::string_view text;  ///< A view into the whole text.
  WordId word = 0;
  unsigned shape = 0;
  [[nodiscard]] bool is(unsigned shapes) const { return (shape & shapes) != 0; }
};
using Sentence = std::span<const Token>;
/// From the first of `words` to the last, in the text that they view.
[[nodiscard]] inline Span span_of_words(Sentence words, std::string_view text) {
  return {span_of(words.front().text, text).begin, span_of(words.back().text, text).end};
}

/// A test on one token: one of some words, one of some shapes, or one of some endings.
struct TokenSet {
  std::vector<WordId> words;  ///< Sorted.
  std::vector<std::string> endings;
  unsigned shapes = 0;
  [[nodiscard]] bool has(const Token& token) const;
};

/// Reads one block after another into the same buffers.
class Tokenizer {
 public:
  /// A full stop after one of `abbreviations` ends no sentence.
  Tokenizer(const Vocabulary& vocabulary, const TokenSet& abbreviations)
      : vocabulary_(vocabulary), abbreviations_(abbreviations) {}

  void read(std::string_view text, const outline::ProseBlock& block);
  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  [[nodiscard]] const std::vector<Sentence>& sentences() const { return sentences_; }

 private:
  void read_run(std::string_view run, unsigned shapes);
  void add_sign(std::string_view sign, bool opens, unsigned shapes);
  [[nodiscard]] bool stops_at(std::size_t index) const;
  void split_sentences();

  const Vocabulary& vocabulary_;
  const TokenSet& abbreviations_;
  std::vector<Token> tokens_;
  std::vector<Sentence> sentences_;
  std::string key_;
  bool in_double_quotes_ = false;
  bool in_single_quotes_ = false;
};

/// Sets `key` to the form that the Vocabulary holds.
void fold_word(std::string_view word, std::string& key);

}  // namespace stet::gadfly
