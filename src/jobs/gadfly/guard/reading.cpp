#include "jobs/gadfly/guard/reading.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/stem.h"

namespace stet::gadfly {
namespace {

/// Each opening mark, and the marks that may close it.
constexpr std::array<std::pair<char32_t, std::u32string_view>, 19> kMarks = {{{U'"', U"\"”"},
                                                                              {U'“', U"”\"“"},
                                                                              {U'”', U"”"},
                                                                              {U'„', U"“”\""},
                                                                              {U'«', U"»"},
                                                                              {U'»', U"«"},
                                                                              {U'‹', U"›"},
                                                                              {U'›', U"‹"},
                                                                              {U'\'', U"'’"},
                                                                              {U'‘', U"’'"},
                                                                              {U'‚', U"‘’"},
                                                                              {U'「', U"」"},
                                                                              {U'『', U"』"},
                                                                              {U'`', U"`"},
                                                                              {U'*', U"*"},
                                                                              {U'_', U"_"},
                                                                              {U'[', U"]"},
                                                                              {U'{', U"}"},
                                                                              {U'<', U">"}}};
constexpr std::u32string_view kHarmlessSigns = U" \t\u00A0\u202F-‑'’/%&$€£¿¡";
constexpr std::u32string_view kPresenters = U":(—–";
constexpr std::u32string_view kStops = U".!?;)…\r\n";

bool is_letter_at(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] != '_' && is_word_character(code_point_at(text, at).value);
}
bool is_letter_before(std::string_view text, std::size_t at) {
  return at > 0 && is_letter_at(text, at - code_point_before(text, at).size);
}

std::string_view word_at(std::string_view text, std::size_t at) {
  std::size_t end = at;
  while (is_letter_at(text, end)) end += code_point_at(text, end).size;
  return text.substr(at, end - at);
}

std::vector<std::string_view> written_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view word = word_at(text, at);
    if (!word.empty()) words.push_back(word);
    at += word.empty() ? code_point_at(text, at).size : word.size();
  }
  return words;
}

std::string_view singular_of(std::string_view word) {
  return word.size() > 3 && word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
}

/// The stemmer knows only English. Cutting the stem short drops the endings of other languages too.
std::string root_of(std::string_view word) {
  constexpr std::size_t kRootBytes = 5;
  return stem_of(word).substr(0, kRootBytes);
}

class RemarkReader {
 public:
  RemarkReader(std::string_view text, const AuthorsWords& author) : text_(text), author_(author) {}

  Reading read() {
    while (at_ < text_.size()) {
      if (is_letter_at(text_, at_)) {
        read_word();
      } else if (!read_marked()) {
        read_sign();
      }
    }
    end_clause(false, false);
    return std::move(reading_);
  }

 private:
  void read_word() {
    const std::string_view written = word_at(text_, at_);
    at_ += written.size();
    Piece piece{comparable(written)};
    piece.traits = author_.traits_of(piece.text);
    const bool has_a_reason =
        clause_.pieces.empty() && !clause_.presented && (written.size() == 1 || !is_upper(written[1]));
    const bool is_name = author_.has_as_written(written) && !piece.is(trait::kFunction);
    if (is_upper(written.front()) && !has_a_reason && !is_name && written != "I") piece.traits |= trait::kCapital;
    clause_.pieces.push_back(std::move(piece));
  }

  /// A mark that is never closed marks off all the rest.
  bool read_marked() {
    const CodePoint opener = code_point_at(text_, at_);
    const auto* marks = std::ranges::find(kMarks, opener.value, &std::pair<char32_t, std::u32string_view>::first);
    if (marks == kMarks.end() || (opener.value == U'\'' && is_letter_before(text_, at_))) return false;
    const std::string_view mark = text_.substr(at_, opener.size);
    while (text_.substr(at_).starts_with(mark)) at_ += mark.size();
    const std::size_t begin = at_;
    const auto closes = [&] {
      const CodePoint sign = code_point_at(text_, at_);
      const bool apostrophe = (sign.value == U'\'' || sign.value == U'’') && is_letter_at(text_, at_ + sign.size);
      return marks->second.contains(sign.value) && !apostrophe;
    };
    while (at_ < text_.size() && !closes()) at_ += code_point_at(text_, at_).size;
    const std::string_view inside = trim(text_.substr(begin, at_ - begin));
    while (at_ < text_.size() && closes()) at_ += code_point_at(text_, at_).size;
    clause_.pieces.push_back({std::string(inside), author_.has_run(inside) ? trait::kQuotation : trait::kMarked});
    const std::string_view rest = trim_start(text_.substr(at_));
    if (inside.ends_with('.') && !rest.empty() && is_upper(rest.front())) end_clause(false, false);
    return true;
  }

  void read_sign() {
    const CodePoint sign = code_point_at(text_, at_);
    const bool inside_word = is_letter_before(text_, at_) && is_letter_at(text_, at_ + sign.size);
    const bool dash = sign.value == U'-' && !is_letter_before(text_, at_) && !is_letter_at(text_, at_ + 1);
    const bool abbreviation = at_ >= 2 && text_[at_ - 2] == '.';
    at_ += sign.size;
    if (sign.value == U'.' && (inside_word || abbreviation)) return;
    if (sign.value == U',') {
      if (!inside_word) clause_.pieces.push_back({",", trait::kComma});
    } else if (dash || kPresenters.contains(sign.value)) {
      end_clause(false, true);
    } else if (kStops.contains(sign.value)) {
      end_clause(sign.value == U'?', false);
    } else if (!kHarmlessSigns.contains(sign.value)) {
      reading_.has_strange_sign = true;
    }
  }

  void end_clause(bool asks, bool presents_next) {
    clause_.asks = asks;
    if (!clause_.pieces.empty()) reading_.clauses.push_back(std::move(clause_));
    clause_ = {{}, false, presents_next};
  }

  std::string_view text_;
  const AuthorsWords& author_;
  std::size_t at_ = 0;
  Clause clause_;
  Reading reading_;
};

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : written_words(text)) words.push_back(comparable(word));
  return words;
}

AuthorsWords::AuthorsWords(std::string_view context, std::string_view quote, const Lexicon& lexicon)
    : lexicon_(lexicon) {
  for (const std::string& word : words_of(quote)) quoted_stems_.insert(root_of(word));
  for (const std::string_view text : {context, quote}) {
    for (const std::string_view word : written_words(text)) {
      as_written_.emplace(word);
      words_.push_back(comparable(word));
      stems_.insert(root_of(words_.back()));
      singulars_.emplace(singular_of(words_.back()));
    }
    words_.emplace_back();  // No run leads from the context into the quote.
  }
}

bool AuthorsWords::has_run(std::string_view text) const {
  const std::string elided = replace_all(replace_all(text, "…", "\x1F"), "...", "\x1F");
  auto from = words_.begin();
  for (const std::string_view part : split(elided, '\x1F')) {
    const std::vector<std::string> run = words_of(part);
    from = std::search(from, words_.end(), run.begin(), run.end());
    if (from == words_.end()) return false;
    from += static_cast<std::ptrdiff_t>(run.size());
  }
  return true;
}

unsigned AuthorsWords::traits_of(const std::string& word) const {
  const unsigned listed = lexicon_.traits_of(word);
  const unsigned used = stems_.contains(root_of(word)) ? trait::kAuthors : 0;
  if ((listed & trait::kFunction) != 0 || word.size() < 2) return listed | used | trait::kFunction;
  if (used == 0) return listed != 0 ? listed : trait::kNew;
  if ((listed & trait::kTerm) != 0) return listed | used;
  const bool exact = singulars_.contains(std::string(singular_of(word)));
  const bool names_the_doer = singular_of(word).ends_with("er");
  const bool recast = !exact && !names_the_doer && quoted_stems_.contains(root_of(word));
  if (!exact && (listed & trait::kCraft) != 0 && !(recast && word.ends_with("ed"))) return listed;
  // In a text about claims or sources, those words are its subject and no longer the critic's.
  return (listed & ~trait::kCraft) | used | trait::kTopic | (recast ? trait::kRecast : 0);
}

Reading read_remark(std::string_view text, const AuthorsWords& author) { return RemarkReader(text, author).read(); }

}  // namespace stet::gadfly
