#include "jobs/gadfly/critic/whole_draft.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/base/strings.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kShortestTerm = 5;
constexpr std::size_t kLongestAbbreviation = 6;
constexpr std::size_t kMostUsesOfANewAbbreviation = 5;

/// "API" for "API" and "APIs"; empty for any other word.
std::string_view abbreviation_in(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  return word.size() >= 2 && word.size() <= kLongestAbbreviation && std::ranges::all_of(word, is_upper) ? word : "";
}

/// The last of `words`, if their initials spell `letters`. A short word, such as "of", may be passed over.
std::optional<Sentence> spelled_out(Sentence words, std::string_view letters) {
  for (std::size_t at = words.size(); at > 0 && words[at - 1].is(shape::kWord);) {
    const std::vector<std::string_view> parts = split(words[--at].text, '-');
    for (auto part = parts.rbegin(); part != parts.rend() && !letters.empty(); ++part) {
      if (to_lower(part->front()) == to_lower(letters.back())) {
        letters.remove_suffix(1);
      } else if (part->size() > 3) {
        return std::nullopt;
      }
    }
    if (letters.empty()) return words.subspan(at);
  }
  return std::nullopt;
}

/// In lower case and the singular.
std::string spelling_of(std::string_view word) {
  return to_lower(on_one_line(word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0))));
}

/// What the spellings of one term share: no hyphens or spaces, and American endings.
std::string term_of(std::string_view word) {
  constexpr std::size_t kShortestRoot = 3;
  constexpr auto kEndings = std::to_array<std::pair<std::string_view, std::string_view>>({{"ise", "ize"},
                                                                                          {"isi", "izi"},
                                                                                          {"isa", "iza"},
                                                                                          {"yse", "yze"},
                                                                                          {"our", "or"},
                                                                                          {"tre", "ter"},
                                                                                          {"elled", "eled"},
                                                                                          {"elling", "eling"},
                                                                                          {"ogue", "og"},
                                                                                          {"ence", "ense"}});
  std::string term = spelling_of(word);
  std::erase_if(term, [](char c) { return c == '-' || c == ' '; });
  for (const auto& [british, american] : kEndings) {
    const std::size_t at = term.find(british, kShortestRoot);
    if (at != std::string::npos) term.replace(at, british.size(), american);
  }
  return term;
}

struct Spelling {
  std::string_view first;
  std::size_t uses = 0;

  void add(std::string_view word, std::size_t count) {
    if (uses == 0 || word.data() < first.data()) first = word;
    uses += count;
  }
  /// The commoner is the draft's own; of two as common, the earlier.
  [[nodiscard]] bool yields_to(const Spelling& other) const {
    return uses != other.uses ? uses < other.uses : first.data() > other.first.data();
  }
};

}  // namespace

void WholeDraft::add(const outline::ProseBlock& block, const std::vector<Sentence>& sentences) {
  using Kind = outline::ProseBlock::Kind;
  references_.add(block, sentences);
  if (block.kind != Kind::Paragraph && block.kind != Kind::ListItem) return;
  for (const Sentence sentence : sentences) {
    for (std::size_t at = 0; at < sentence.size(); ++at) {
      const Token& token = sentence[at];
      if (token.text.size() < 2 || !token.is(shape::kWord)) continue;
      if (is_upper(token.text[1])) add_abbreviation(sentence, at);
      if (token.word != 0 && at + 1 < sentence.size() && catalogue_.lists().opens_compound.has(token)) {
        const Token& next = sentence[at + 1];
        const std::string_view both = span_of_words(sentence.subspan(at, 2), text_).in(text_);
        if (next.is(shape::kWord) && !next.is(shape::kCited | shape::kLink | shape::kName)) ++uses_[both];
      }
      if (token.text.size() < kShortestTerm || token.is(shape::kCited | shape::kLink)) continue;
      const bool is_name = token.is(shape::kName) || std::ranges::any_of(token.text.substr(1), is_upper);
      ++(is_name ? names_ : uses_)[token.text];
    }
  }
}

void WholeDraft::add_abbreviation(Sentence sentence, std::size_t at) {
  const std::string_view letters = abbreviation_in(sentence[at].text);
  if (letters.empty()) return;
  const bool opens_bracket = at > 0 && sentence[at - 1].text == "(";
  const std::string_view next = at + 1 < sentence.size() ? sentence[at + 1].text : "";
  Abbreviation& entry = abbreviations_[letters];
  if (entry.first_use.empty()) {
    entry.first_use = sentence[at].text;
    // In brackets it is only an aside, and before a name it is part of that name: "KDE Plasma".
    const Sentence before = sentence.first(at);
    const bool is_aside = std::ranges::count(before, "(", &Token::text) > std::ranges::count(before, ")", &Token::text);
    const bool opens_name = !next.empty() && sentence[at + 1].is(shape::kName);
    entry.is_excused = is_aside || opens_name || next == "(" || sentence[at].is(shape::kLink | shape::kCited);
    for (std::size_t end = 1; end <= sentence.size(); ++end) {
      entry.is_excused = entry.is_excused || spelled_out(sentence.first(end), letters);
    }
  }
  if (entry.definition) return;
  // One that the author uses freely is taken as known to the readers, and spelling it out as a courtesy.
  entry.is_excused = entry.is_excused || ++entry.uses > kMostUsesOfANewAbbreviation;
  if (entry.is_excused) return;
  if (opens_bracket && next == ")") {
    if (const auto words = spelled_out(sentence.first(at - 1), letters)) {
      entry.definition = {span_of_words(*words, text_).begin, span_of(next, text_).end};
    }
  } else if (next == "(") {
    const Sentence rest = sentence.subspan(at + 2);
    const auto close = std::ranges::find(rest, ")", &Token::text);
    if (close != rest.end() && spelled_out({rest.begin(), close}, letters)) {
      entry.definition = span_of_words({sentence.begin() + static_cast<std::ptrdiff_t>(at), close + 1}, text_);
    }
  }
}

void WholeDraft::find_spellings(const Rule& rule, std::vector<Fault>& faults) const {
  std::unordered_map<std::string, std::map<std::string, Spelling>> terms;
  for (const auto& [word, count] : uses_) {
    const std::string spelling = spelling_of(word);
    if (catalogue_.lists().other_word_with_hyphen.has({spelling, catalogue_.vocabulary().find(spelling)})) continue;
    terms[term_of(word)][spelling].add(word, count);
  }
  // A name may be spelt as no word is, so only its inner capitals are compared: "GitHub" and "Github".
  for (const auto& [name, count] : names_) {
    // "PacKaGe" and "LInux" show where an abbreviation comes from.
    const bool shows_initials = std::ranges::count_if(name.substr(name.size() - 2), is_upper) == 1 ||
                                (is_upper(name[0]) && is_upper(name[1]) && is_lower(name[2]));
    if (shows_initials || name.contains('-') || std::ranges::count_if(name, is_lower) < 2) continue;
    terms['^' + to_lower(name)][std::string(name.substr(1))].add(name, count);
  }
  for (const auto& [term, spellings] : terms) {
    const Spelling* usual = nullptr;
    for (const auto& [key, one] : spellings) usual = !usual || usual->yields_to(one) ? &one : usual;
    // Two words take a hyphen before a noun, so those are one spelling unless a third closes the gap.
    const auto is_closed = [](const auto& one) { return one.first.find_first_of("- ") == std::string::npos; };
    if (std::ranges::none_of(spellings, is_closed) &&
        std::ranges::any_of(spellings, [](const auto& one) { return one.first.contains(' '); }))
      continue;
    for (const auto& [key, one] : spellings) {
      if (&one != usual) faults.push_back({&rule, span_of(one.first, text_), span_of(usual->first, text_)});
    }
  }
}

void WholeDraft::find_faults(const Rule& rule, std::vector<Fault>& faults) const {
  if (rule.check == Check::TwoSpellings) find_spellings(rule, faults);
  if (rule.check == Check::MissingTarget) {
    for (const Span span : references_.without_target()) faults.push_back({&rule, span});
  }
  if (rule.check != Check::LateDefinition) return;
  for (const auto& [letters, entry] : abbreviations_) {
    if (entry.definition) faults.push_back({&rule, span_of(entry.first_use, text_), entry.definition});
  }
}

}  // namespace stet::gadfly
