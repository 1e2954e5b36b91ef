// The patterns of data/gadfly/rules.json: steps over the tokens of one sentence, separated by spaces.
//
//   a|b|@list|-ing|#number   one token: a word, one of a list, an ending, or a shape (word number year name code link)
//   a|b?   !a|b   <!a|b      an optional token; the next token is not; the token before is not
//   *   ...   ^              any word; a short gap; the start of the sentence
//   [ ]                      the words to underline, by default all
//   \?                       a sign itself
#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/gadfly/critic/tokens.h"

namespace stet::gadfly {

/// Named lists of words and endings, each separated by spaces.
using WordLists = std::map<std::string, std::string, std::less<>>;

/// From `a|b|@list`. Throws on an unknown list or shape: only built-in data is written in this syntax.
[[nodiscard]] TokenSet token_set(std::string_view alternatives, const WordLists& lists, Vocabulary& vocabulary);

class Pattern {
 public:
  Pattern(std::string_view source, const WordLists& lists, Vocabulary& vocabulary);
  /// Matches the words of a user's phrase, in any case.
  [[nodiscard]] static Pattern literal(std::string_view phrase, Vocabulary& vocabulary);

  /// The tokens to underline, if it matches from `start`.
  [[nodiscard]] std::optional<Sentence> match(Sentence sentence, std::size_t start) const;

  /// Every match has one of `words` at `offset` tokens from its start; with no offset, it starts its sentence.
  struct Key {
    const std::vector<WordId>* words = nullptr;
    std::optional<std::size_t> offset;
  };
  /// If it can be, one with none of the `common` words, so that the pattern is seldom tried.
  [[nodiscard]] std::optional<Key> key(const TokenSet& common) const;

 private:
  enum class Kind { One, Optional, Gap, NotNext, NotBefore, Start, Open, Close };
  struct Step {
    Kind kind = Kind::One;
    TokenSet set;
  };
  struct Marks {
    std::size_t open = 0;
    std::optional<std::size_t> close;
  };

  Pattern() = default;
  [[nodiscard]] bool match_from(std::size_t step, Sentence sentence, std::size_t at, Marks& marks) const;

  std::vector<Step> steps_;
};

}  // namespace stet::gadfly
