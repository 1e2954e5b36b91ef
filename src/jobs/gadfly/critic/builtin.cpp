#include "jobs/gadfly/critic/builtin.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/lines.h"
#include "jobs/gadfly/critic/whole_draft.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kWordsSampled = 1000;
constexpr std::size_t kLongSentence = 52;
constexpr std::size_t kLongParagraph = 400;
constexpr std::size_t kOpenersInARow = 4;
/// How far from a match an `unless` pattern is looked for.
constexpr std::size_t kExcuseReach = 40;

struct WordCounts {
  std::size_t words = 0;
  std::size_t english = 0;  ///< Its commonest words, which make up a third of most English prose.
  std::size_t foreign = 0;

  void add(Sentence tokens, const Catalogue::Lists& lists) {
    for (const Token& token : tokens) {
      if (!token.is(shape::kWord)) continue;
      ++words;
      if (!is_ascii(token.text.front())) ++foreign;
      if (token.word == 0) continue;
      if (lists.english.has(token)) ++english;
      if (lists.foreign.has(token)) ++foreign;
    }
  }

  /// Nothing when there are too few words to tell.
  [[nodiscard]] std::optional<bool> is_english() const {
    if (foreign > english) return false;
    if (english * 14 >= words && english > foreign) return true;
    return words < 20 ? std::nullopt : std::optional(false);
  }
};

bool is_excused(const Rule& rule, Sentence sentence, std::size_t at) {
  const std::size_t end = std::min(sentence.size(), at + kExcuseReach);
  for (const Pattern& excuse : rule.unless) {
    for (std::size_t from = at - std::min(at, kExcuseReach); from < end; ++from) {
      if (excuse.match(sentence, from)) return true;
    }
  }
  return false;
}

std::size_t words_in(Sentence tokens) {
  return static_cast<std::size_t>(std::ranges::count_if(tokens, [](const Token& t) { return t.is(shape::kWord); }));
}

}  // namespace

BuiltinCritic::BuiltinCritic(const Catalogue& catalogue, const Snapshot& note,
                             const std::vector<outline::ProseBlock>& blocks, Genre genre)
    : catalogue_(catalogue),
      note_(note),
      text_(note.text),
      blocks_(blocks),
      genre_(genre),
      tokenizer_(catalogue.vocabulary(), catalogue.lists().abbreviation) {
  WordCounts counts;
  for (const outline::ProseBlock& block : blocks) {
    if (counts.words >= kWordsSampled) break;
    if (block.quoted || block.kind == outline::ProseBlock::Kind::TableCell) continue;
    tokenizer_.read(text_, block);
    counts.add(tokenizer_.tokens(), catalogue.lists());
  }
  english_ = counts.is_english().value_or(true);
}

std::vector<Fault> BuiltinCritic::faults(const std::vector<bool>& wanted) {
  WholeDraft whole(catalogue_, note_);
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (blocks_[i].quoted) continue;
    tokenizer_.read(text_, blocks_[i]);
    if (english_) whole.add(blocks_[i], tokenizer_.sentences());
    if (wanted[i]) check_block(blocks_[i]);
  }
  for (const Rule& rule : catalogue_.rules()) {
    if (english_) whole.find_faults(rule, faults_);
  }
  return std::exchange(faults_, {});
}

void BuiltinCritic::check_block(const outline::ProseBlock& block) {
  using Kind = outline::ProseBlock::Kind;
  block_is_english_ = tokens_are_english();
  block_is_running_text_ = block.kind == Kind::Paragraph || block.kind == Kind::ListItem;
  for (const Sentence sentence : tokenizer_.sentences()) {
    for (std::size_t at = 0; at < sentence.size(); ++at) {
      for (const auto& lead : catalogue_.leads_for(sentence[at].word)) follow(lead, sentence, at);
      for (const auto& lead : catalogue_.leads_for_any_word()) follow(lead, sentence, at);
    }
  }
  for (const Rule& rule : catalogue_.rules()) {
    if ((rule.check == Check::None && !rule.regex) || !applies(rule)) continue;
    if (rule.regex) match_regex(rule, block);
    if (rule.check == Check::DoubledWord) check_doubled_words(rule);
    if (rule.check == Check::RepeatedOpener) check_openers(rule);
    if (rule.check == Check::LongParagraph) check_paragraph_length(rule);
    if (rule.check != Check::LongSentence) continue;
    for (const Sentence sentence : tokenizer_.sentences()) check_sentence_length(rule, sentence);
  }
}

bool BuiltinCritic::tokens_are_english() const {
  constexpr std::size_t kEnough = 60;
  const std::vector<Token>& tokens = tokenizer_.tokens();
  WordCounts counts;
  counts.add(Sentence(tokens).first(std::min(kEnough, tokens.size())), catalogue_.lists());
  // One stray English word in a short line of another language proves nothing.
  if (!english_ && counts.english < 3) return false;
  return counts.is_english().value_or(english_);
}

bool BuiltinCritic::applies(const Rule& rule) const {
  return (block_is_english_ || rule.users_own) && (block_is_running_text_ || rule.anywhere) &&
         std::ranges::count(rule.not_in, genre_) == 0;
}

void BuiltinCritic::flag(const Rule& rule, Sentence words) {
  // A capital in mid-sentence makes a title or a name of it.
  const unsigned exempt = rule.users_own ? shape::kCode : shape::kCode | shape::kCited | shape::kName;
  if (std::ranges::any_of(words, [&](const Token& token) { return token.is(exempt); })) return;
  faults_.push_back({&rule, span_of_words(words, text_)});
}

void BuiltinCritic::follow(const Catalogue::Lead& lead, Sentence sentence, std::size_t at) {
  const std::size_t offset = lead.offset.value_or(at);
  if (at < offset || (lead.for_papers && genre_ != Genre::Paper)) return;
  const Rule& rule = *lead.rule;
  const auto words = lead.pattern->match(sentence, at - offset);
  if (!words || !applies(rule) || is_excused(rule, sentence, at)) return;
  if (!rule.unless_cited || !is_cited(sentence)) flag(rule, *words);
}

/// By the source, where each format's citation is still to be seen. One may follow the full stop, or close the next
/// sentence.
bool BuiltinCritic::is_cited(Sentence sentence) const {
  static const Regex kCitation(
      R"(\[(?![^\]]*\]\(#)|`_|<<|<sup|<ref|<a |[\s(]@\w|\{[%{<]|[\\#:{]\w*cite|cite\w*:|[\\#]footnote|https?:|doi:|[⁰¹²³⁴-⁹†‡])"
      R"(|\b(1[5-9]|20)\d\d[a-z]?\b|\((see |cf\. |e\.g\.,? )?(\p{Lu}|\d[\d,–\s-]*\))|\p{Ll}[.,]\d)");
  const std::vector<Sentence>& all = tokenizer_.sentences();
  const auto next = std::ranges::find_if(all, [&](Sentence other) { return other.data() > sentence.data(); });
  Span reach{span_of_words(sentence, text_).begin, span_of_words(next == all.end() ? sentence : *next, text_).end};
  if (all.end() - next <= 1) reach.end = line_around(text_, reach.end - 1).end;
  // A link around the first words opens before them.
  return sentence.front().is(shape::kLink) || kCitation.search(reach.in(text_));
}

void BuiltinCritic::match_regex(const Rule& rule, const outline::ProseBlock& block) {
  auto run = block.runs.begin();
  for (const RegexMatch& match : rule.regex->search_all(block.span.in(text_))) {
    const Span span = span_of(match.front(), text_);
    while (run != block.runs.end() && run->span.end <= span.begin) ++run;
    bool in_prose = run != block.runs.end() && run->span.begin <= span.begin && !span.empty();
    for (auto covered = run; covered != block.runs.end() && covered->span.begin < span.end; ++covered) {
      in_prose = in_prose && covered->kind != outline::ProseRun::Kind::Opaque;
    }
    if (in_prose) faults_.push_back({&rule, span});
  }
}

void BuiltinCritic::check_doubled_words(const Rule& rule) {
  const Sentence tokens = tokenizer_.tokens();
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const Token& first = tokens[i - 1];
    const Token& second = tokens[i];
    if (first.text.size() != second.text.size() || !first.is(shape::kWord) || !is_lower(second.text.front())) continue;
    if (!equals_ignoring_case(first.text, second.text) || catalogue_.lists().repeatable.has(second)) continue;
    const bool variable = second.text.size() == 1 && second.text != "a";
    const bool only_space_between = std::all_of(first.text.end(), second.text.begin(), is_space);
    if (!variable && only_space_between) flag(rule, tokens.subspan(i - 1, 2));
  }
}

/// A colon, a semicolon or a dash is a rest already. Names, and words in brackets or quotation marks, do not count.
void BuiltinCritic::check_sentence_length(const Rule& rule, Sentence sentence) {
  if (sentence.size() <= kLongSentence) return;
  const bool is_a_list = std::ranges::count(sentence, ",", &Token::text) * 6 > std::ssize(sentence);
  if (is_a_list) return;
  std::size_t first = 0;
  std::size_t words = 0;
  int depth = 0;
  for (std::size_t i = 0; i < sentence.size() && words < kLongSentence; ++i) {
    const Token& token = sentence[i];
    if (is_among(token.text, "( [")) ++depth;
    if (is_among(token.text, ") ]") && --depth < 0) first = i + 1;  // The last sentence's citation ends here.
    if (depth < 0 || is_among(token.text, ". ; : — – - |")) words = 0;
    depth = std::max(depth, 0);
    if (depth == 0 && token.is(shape::kWord) && !token.is(shape::kCited | shape::kName)) ++words;
  }
  if (words == kLongSentence) faults_.push_back({&rule, span_of_words(sentence.subspan(first), text_)});
}

void BuiltinCritic::check_openers(const Rule& rule) {
  std::size_t in_a_row = 0;
  std::string_view opener;
  for (const Sentence sentence : tokenizer_.sentences()) {
    const Token& first = sentence.front();
    const bool counts = first.is(shape::kWord) && !is_among(first.text, "The A If In");
    in_a_row = counts && first.text == opener ? in_a_row + 1 : 1;
    opener = first.text;
    if (in_a_row == kOpenersInARow) flag(rule, sentence.first(1));
  }
}

void BuiltinCritic::check_paragraph_length(const Rule& rule) {
  if (tokenizer_.tokens().size() <= kLongParagraph) return;
  std::size_t words = 0;
  for (const Sentence sentence : tokenizer_.sentences()) {
    if (words > kLongParagraph && sentence.size() > 3) return flag(rule, sentence.first(3));
    words += words_in(sentence);
  }
}

}  // namespace stet::gadfly
