#include "jobs/gadfly/critic/tokens.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/fold.h"

namespace stet::gadfly {
namespace {

constexpr std::string_view kCurlyApostrophe = "’";

/// The size of the letter or digit at `at`; 0 if there is none.
std::size_t letter_size(std::string_view text, std::size_t at) {
  if (at >= text.size()) return 0;
  if (is_ascii(text[at])) return is_alnum(text[at]) ? 1 : 0;
  const CodePoint point = code_point_at(text, at);
  return is_word_character(point.value) ? point.size : 0;
}

/// Keeps "well-known", "don't", "notes.md", "and/or" and "1,000" whole.
std::size_t word_end(std::string_view text, std::size_t at) {
  while (true) {
    while (const std::size_t size = letter_size(text, at)) at += size;
    if (at + 1 >= text.size() || text[at] == ' ') return at;
    const char c = text[at];
    const bool in_number = c == ',' && is_digit(text[at - 1]) && is_digit(text[at + 1]);
    std::size_t joiner = in_number || std::string_view("-'./_").contains(c) ? 1 : 0;
    if (text.substr(at).starts_with(kCurlyApostrophe)) joiner = kCurlyApostrophe.size();
    if (joiner == 0 || letter_size(text, at + joiner) == 0) return at;
    at += joiner;
  }
}

unsigned shape_of_word(std::string_view word) {
  if (!is_digit(word.front())) return shape::kWord | (is_upper(word.front()) && word.size() > 1 ? shape::kName : 0);
  const bool year = word.size() >= 4 && word.size() <= 5 && (word.starts_with("19") || word.starts_with("20")) &&
                    is_digit(word[2]) && is_digit(word[3]);
  return shape::kNumber | (year ? shape::kYear : 0);
}

bool is_closer(std::string_view sign) {
  return sign == ")" || sign == "”" || sign == kCurlyApostrophe || sign == "\"" || sign == "'" || sign == "]";
}

}  // namespace

void fold_word(std::string_view word, std::string& key) {
  key.assign(word);
  bool ascii = true;
  for (char& c : key) {
    c = to_lower(c);
    ascii = ascii && is_ascii(c);
  }
  if (!ascii) key = fold_case(fold(key));
}

WordId Vocabulary::add(std::string_view word) {
  return ids_.try_emplace(std::string(word), static_cast<WordId>(size())).first->second;
}

WordId Vocabulary::find(std::string_view word) const {
  const auto found = ids_.find(word);
  return found == ids_.end() ? 0 : found->second;
}

bool TokenSet::has(const Token& token) const {
  if (token.is(shapes)) return true;
  if (token.word != 0 && std::binary_search(words.begin(), words.end(), token.word)) return true;
  // A stem of three letters keeps "need" and "thing" from passing for "-ed" and "-ing".
  return std::ranges::any_of(endings, [&](const std::string& ending) {
    return token.text.size() >= ending.size() + (token.text == "used" ? 2 : 3) && token.text.ends_with(ending);
  });
}

void Tokenizer::read(std::string_view text, const outline::ProseBlock& block) {
  using Kind = outline::ProseRun::Kind;
  tokens_.clear();
  in_double_quotes_ = in_single_quotes_ = false;
  for (const outline::ProseRun& run : block.runs) {
    if (run.kind == Kind::Opaque) {
      tokens_.push_back({run.span.in(text), 0, shape::kCode});
    } else {
      read_run(run.span.in(text), (run.kind == Kind::Link ? shape::kLink : 0) | (run.emphasised ? shape::kCited : 0));
    }
  }
  split_sentences();
}

void Tokenizer::read_run(std::string_view run, unsigned shapes) {
  for (std::size_t at = 0; at < run.size();) {
    if (is_space(run[at])) {
      ++at;
    } else if (letter_size(run, at) > 0) {
      const std::string_view word = run.substr(at, word_end(run, at) - at);
      fold_word(word, key_);
      const unsigned cited = in_double_quotes_ || in_single_quotes_ ? shape::kCited : 0;
      tokens_.push_back({word, vocabulary_.find(key_), shape_of_word(word) | shapes | cited});
      at += word.size();
    } else {
      const CodePoint sign = code_point_at(run, at);
      const bool opens = (at == 0 || is_space(run[at - 1]) || run[at - 1] == '(') && letter_size(run, at + sign.size);
      if (sign.value != U'\u00A0') add_sign(run.substr(at, sign.size), opens, shapes);
      at += sign.size;
    }
  }
}

void Tokenizer::add_sign(std::string_view sign, bool opens, unsigned shapes) {
  if (sign == "\"") {
    const bool inches = !in_double_quotes_ && !opens && !tokens_.empty() && tokens_.back().is(shape::kNumber);
    in_double_quotes_ = !in_double_quotes_ && !inches;
  } else if (sign == "“" || sign == "”") {
    in_double_quotes_ = sign == "“";
  } else if (sign == "'" || sign == "‘" || sign == kCurlyApostrophe) {
    in_single_quotes_ = opens && sign != kCurlyApostrophe;
  }
  tokens_.push_back({sign, vocabulary_.find(sign), shapes});
}

bool Tokenizer::stops_at(std::size_t index) const {
  const std::string_view sign = tokens_[index].text;
  if (sign.size() != 1 || index == 0) return false;
  if (sign == "?" || sign == "!") return true;
  const Token& before = tokens_[index - 1];
  const bool initial = before.text.size() == 1 && is_upper(before.text.front());
  return sign == "." && !initial && !abbreviations_.has(before);
}

void Tokenizer::split_sentences() {
  sentences_.clear();
  std::size_t begin = 0;
  const auto end_sentence = [&](std::size_t end) {
    // It opens at its first word, whatever bracket or emoji stands before that.
    while (begin + 1 < end && !tokens_[begin].is(shape::kWord | shape::kNumber | shape::kCode)) ++begin;
    tokens_[begin].shape &= ~shape::kName;
    sentences_.emplace_back(tokens_.data() + begin, end - begin);
    begin = end;
  };
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (!stops_at(i)) continue;
    const auto touches_next = [&] { return tokens_[i].text.end() == tokens_[i + 1].text.begin(); };
    while (i + 1 < tokens_.size() && touches_next() && (stops_at(i + 1) || is_closer(tokens_[i + 1].text))) ++i;
    const bool goes_on =
        i + 1 < tokens_.size() && tokens_[i + 1].is(shape::kWord) && is_lower(tokens_[i + 1].text.front());
    if (!goes_on) end_sentence(i + 1);
  }
  if (begin < tokens_.size()) end_sentence(tokens_.size());
}

}  // namespace stet::gadfly
