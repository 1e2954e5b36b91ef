#include "jobs/gadfly/critic/pattern.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/base/strings.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kLongestGap = 16;

unsigned shape_named(std::string_view name) {
  if (name == "word") return shape::kWord;
  if (name == "number") return shape::kNumber;
  if (name == "year") return shape::kYear;
  if (name == "name") return shape::kName;
  if (name == "code") return shape::kCode;
  if (name == "link") return shape::kLink;
  throw std::logic_error("unknown shape #" + std::string(name));
}

void add_to_set(TokenSet& set, std::string_view item, const WordLists& lists, Vocabulary& vocabulary) {
  const char sigil = item.size() > 1 ? item.front() : ' ';
  const std::string_view rest = item.substr(1);
  if (sigil == '@') {
    for (const auto word : split(lists.at(std::string(rest)), ' ')) add_to_set(set, word, lists, vocabulary);
  } else if (sigil == '#') {
    set.shapes |= shape_named(rest);
  } else if (sigil == '-') {
    set.endings.emplace_back(rest);
  } else {
    std::string key;
    fold_word(sigil == '\\' ? rest : item, key);
    set.words.push_back(vocabulary.add(key));
  }
}

}  // namespace

TokenSet token_set(std::string_view alternatives, const WordLists& lists, Vocabulary& vocabulary) {
  TokenSet set;
  for (const auto item : split(alternatives, '|')) add_to_set(set, item, lists, vocabulary);
  std::ranges::sort(set.words);
  set.words.erase(std::unique(set.words.begin(), set.words.end()), set.words.end());
  return set;
}

Pattern::Pattern(std::string_view source, const WordLists& lists, Vocabulary& vocabulary) {
  for (const std::string_view text : split(source, ' ')) {
    const auto add = [&](Kind kind, std::string_view set) {
      steps_.push_back({kind, token_set(set, lists, vocabulary)});
    };
    if (text == "^" || text == "...") {
      steps_.push_back({text == "^" ? Kind::Start : Kind::Gap, {}});
    } else if (text == "[" || text == "]") {
      steps_.push_back({text == "[" ? Kind::Open : Kind::Close, {}});
    } else if (text.starts_with("<!")) {
      add(Kind::NotBefore, text.substr(2));
    } else if (text.starts_with('!')) {
      add(Kind::NotNext, text.substr(1));
    } else if (text.ends_with('?') && !text.ends_with("\\?")) {
      add(Kind::Optional, text.substr(0, text.size() - 1));
    } else {
      add(Kind::One, text == "*" ? "#word" : text);
    }
  }
}

Pattern Pattern::literal(std::string_view phrase, Vocabulary& vocabulary) {
  const TokenSet no_abbreviations;
  Tokenizer tokenizer(vocabulary, no_abbreviations);
  outline::ProseBlock block;
  block.runs.push_back({outline::ProseRun::Kind::Text, {0, phrase.size()}});
  tokenizer.read(phrase, block);
  Pattern pattern;
  std::string key;
  for (const Token& token : tokenizer.tokens()) {
    fold_word(token.text, key);
    pattern.steps_.emplace_back().set.words.push_back(vocabulary.add(key));
  }
  return pattern;
}

std::optional<Pattern::Key> Pattern::key(const TokenSet& common) const {
  const bool starts_sentence = !steps_.empty() && steps_.front().kind == Kind::Start;
  const auto is_common = [&](WordId word) { return std::ranges::binary_search(common.words, word); };
  std::optional<Key> first;
  std::size_t offset = 0;
  bool is_fixed = true;
  for (const Step& step : steps_) {
    is_fixed = is_fixed && step.kind != Kind::Optional && step.kind != Kind::Gap;
    if (!is_fixed && (!starts_sentence || first)) break;
    if (step.kind != Kind::One) continue;
    if (step.set.shapes == 0 && step.set.endings.empty()) {
      const Key key{&step.set.words, is_fixed ? std::optional(offset) : std::nullopt};
      if (std::ranges::none_of(step.set.words, is_common)) return key;
      if (!first && is_fixed) first = key;
    }
    ++offset;
  }
  return first;
}

std::optional<Sentence> Pattern::match(Sentence sentence, std::size_t start) const {
  Marks marks{start, std::nullopt};
  if (!match_from(0, sentence, start, marks) || *marks.close <= marks.open) return std::nullopt;
  return sentence.subspan(marks.open, *marks.close - marks.open);
}

bool Pattern::match_from(std::size_t step, Sentence sentence, std::size_t at, Marks& marks) const {
  for (; step < steps_.size(); ++step) {
    const TokenSet& set = steps_[step].set;
    const auto next_fits = [&] { return at < sentence.size() && set.has(sentence[at]); };
    switch (steps_[step].kind) {
      case Kind::One:
        if (!next_fits()) return false;
        ++at;
        break;
      case Kind::Optional:
        if (next_fits() && match_from(step + 1, sentence, at + 1, marks)) return true;
        break;
      case Kind::Gap:
        for (std::size_t to = at; to < std::min(at + kLongestGap, sentence.size()); ++to) {
          if (match_from(step + 1, sentence, to, marks)) return true;
        }
        return false;
      case Kind::NotNext:
        if (next_fits()) return false;
        break;
      case Kind::NotBefore:
        if (at > 0 && set.has(sentence[at - 1])) return false;
        break;
      case Kind::Start:
        if (at > 0) return false;
        break;
      case Kind::Open:
        marks.open = at;
        break;
      case Kind::Close:
        marks.close = at;
        break;
    }
  }
  if (!marks.close) marks.close = at;
  return true;
}

}  // namespace stet::gadfly
