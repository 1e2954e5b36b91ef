#include "jobs/gadfly/guard/guard.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "core/base/strings.h"
#include "jobs/gadfly/guard/reading.h"

// A remark speaks of the text: of its words, its claims, its reader. Offered wording speaks of the text's subject.
// Each test below looks for a place where a remark stops doing the first and starts doing the second.
namespace stet::gadfly {
namespace {

using namespace trait;

constexpr unsigned kContent = kTopic | kNew;
constexpr unsigned kAboutText = kCraft | kQuotation | kMarked;

enum class Field { Explanation, Rule, Question };

struct Remark {
  const Clause& clause;
  Field field;
  const AuthorsWords& author;
};

std::size_t count_of(Pieces pieces, unsigned traits) {
  return static_cast<std::size_t>(std::ranges::count_if(pieces, [&](const Piece& p) { return p.is(traits); }));
}

bool has(Pieces pieces, unsigned traits) { return count_of(pieces, traits) > 0; }

/// The pieces before the first that has one of `traits`.
Pieces up_to(Pieces pieces, unsigned traits) {
  return {pieces.begin(), std::ranges::find_if(pieces, [&](const Piece& p) { return p.is(traits); })};
}

/// The length of the phrase that starts `pieces`; 0 if none does.
std::size_t phrase_at(Pieces pieces, const std::vector<Phrase>& phrases) {
  for (const Phrase& phrase : phrases) {
    if (phrase.size() <= pieces.size() &&
        std::ranges::equal(phrase, pieces.first(phrase.size()), {}, {}, &Piece::text)) {
      return phrase.size();
    }
  }
  return 0;
}

bool follows_phrase(Pieces pieces, std::size_t at, const std::vector<Phrase>& phrases) {
  for (std::size_t back = 1; back <= std::min<std::size_t>(at, 4); ++back) {
    if (phrase_at(pieces.subspan(at - back), phrases) == back) return true;
  }
  return false;
}

/// The pieces after the last that has one of `traits`.
Pieces since(Pieces pieces, unsigned traits) {
  std::size_t begin = pieces.size();
  while (begin > 0 && !pieces[begin - 1].is(traits)) --begin;
  return pieces.subspan(begin);
}

bool is_open_question(const Clause& clause) {
  const Pieces pieces = clause.pieces;
  for (std::size_t i = 0; clause.asks && i < pieces.size(); ++i) {
    if (!pieces[i].is(kOpen)) continue;
    const Pieces before = since(pieces.first(i), kComma);
    if (before.size() <= 2 && count_of(before, kFunction) == before.size()) return true;
  }
  return false;
}

/// Marked-off text that is not the author's may still be a term of art, an affix, or a reader's "so what?".
bool is_critics_own(const Remark& remark, std::size_t at) {
  const Pieces pieces = remark.clause.pieces;
  const std::string& text = pieces[at].text;
  std::vector<Piece> words;
  for (const std::string& word : words_of(text)) words.push_back({word, remark.author.traits_of(word)});
  if (text.starts_with('-') || text.ends_with('-')) return words.size() == 1 && text.size() <= 6;
  if (words.size() > 5 || has(words, kVoice)) return false;
  if (text.ends_with('?')) return has(words, kOpen) && !has(words, kNew) && count_of(words, kTopic) <= 1;
  if (has(words, kTopic)) return false;
  if (has(words, kTerm)) return count_of(words, kNew) <= 1;
  if (remark.field == Field::Rule && has(words, kCraft) && !has(words, kNew)) return true;
  const bool classed = at + 1 < pieces.size() && pieces[at + 1].is(kCraft) && !pieces[at + 1].is(kMention);
  return words.size() <= 3 && (classed || follows_phrase(pieces, at, remark.author.lexicon().namings));
}

bool marks_off_new_text(const Remark& remark) {
  for (std::size_t i = 0; i < remark.clause.pieces.size(); ++i) {
    if (remark.clause.pieces[i].is(kMarked) && !is_critics_own(remark, i)) return true;
  }
  return false;
}

/// Whether what follows a lead-in is wording, rather than a description of some: "use fewer words", "say who".
bool fills_slot_with_wording(Pieces slot) {
  if (slot.size() == 1 && slot.front().is(kOpen) && slot.front().text != "why" && slot.front().text != "how") {
    return true;
  }
  if (const Pieces lead = up_to(slot, kCraft | kOpen | kQuotation); lead.size() < slot.size()) {
    // An adjective may stand before the word of craft: "a more exact verb".
    return count_of(lead, kContent) > (slot[lead.size()].is(kCraft) ? 1U : 0U) || has(lead, kVoice);
  }
  if (has(slot, kNew | kVoice | kMarked) || count_of(slot, kTopic) > 2) return true;
  Pieces first = up_to(slot, kComma);
  if (!first.empty() && (first.back().text == "instead" || first.back().text == "here")) {
    first = first.first(first.size() - 1);
  }
  if (first.empty() || first.size() > 2 || first.front().is(kPointer) || has(first, kPraise)) return false;
  return has(first, kTopic | kPlain) || (first.size() == 1 && first.front().is(kConnective));
}

/// "Put 'Tom' there", "swap it for outstanding".
bool verb_leads_to_wording(Pieces pieces, std::size_t verb) {
  const Pieces slot = pieces.subspan(verb + 1);
  if (slot.empty() || std::ranges::find(slot, "aloud", &Piece::text) != slot.end()) return false;
  if (slot.size() == 1 && slot[0].is(kPlain) && slot[0].text.ends_with("ly")) return false;  // "Write plainly"
  const bool advises = verb == 0 || pieces[verb - 1].is(kModal);
  if ((advises && slot.front().is(kQuotation)) || fills_slot_with_wording(slot)) return true;
  const Pieces object = up_to(slot, kComma | kOpen);
  for (std::size_t link = 0; link + 1 < object.size() && link < 5; ++link) {
    if (slot[link].is(kLink) && (slot[link + 1].is(kQuotation) || fills_slot_with_wording(slot.subspan(link + 1)))) {
      return true;
    }
  }
  return false;
}

bool leads_in_to_wording(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  const Lexicon& lexicon = remark.author.lexicon();
  // "What would you say to a doubter?" leaves the words to the author; "What changes if you say…" does not.
  bool left_open = is_open_question(remark.clause);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::size_t lead_in = phrase_at(pieces.subspan(i), lexicon.lead_ins);
    if (pieces[i].text == "if" || pieces[i].is(kComma)) left_open = false;
    if (lead_in > 0) {
      const bool asks_the_author = pieces[i].is(kAddress) && (left_open || (i > 0 && pieces[i - 1].is(kOpen)));
      if (!asks_the_author && fills_slot_with_wording(pieces.subspan(i + lead_in))) return true;
    } else if (pieces[i].is(kOffer) && !left_open && (i == 0 || pieces[i - 1].text != "the")) {
      if (phrase_at(pieces.subspan(i), lexicon.namings) == 0 && verb_leads_to_wording(pieces, i)) return true;
    }
  }
  return false;
}

/// Whatever its verb, advice that goes into the subject says what to write: "You could tell them that…".
bool advises_on_the_subject(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  if (remark.field == Field::Rule || is_open_question(remark.clause)) return false;
  for (std::size_t i = 0; i + 2 < pieces.size(); ++i) {
    const Piece& verb = pieces[i];
    const bool opens = i == 0 || (i > 1 && pieces[i - 2].is(kComma) && pieces[i - 1].text == "so");
    const bool commands = opens && !verb.is(kFunction | kQuotation | kMarked) && pieces[i + 1].is(kPointer) &&
                          !verb.text.ends_with("ing") && !verb.text.ends_with('s');
    if (commands && (has(up_to(pieces.subspan(i + 1), kOpen), kContent) || pieces.back().is(kLink | kConnective))) {
      return true;
    }
  }
  const Pieces advice = pieces.subspan(up_to(pieces, kModal).size());
  return count_of(up_to(advice, kOpen), kContent) >= 3;
}

/// "Sharply would be stronger", "use rather than 'utilize'": the thing commended is no part of the text.
bool commends_wording(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const bool follower = phrase_at(pieces.subspan(i), remark.author.lexicon().followers) > 0;
    if (!follower && !pieces[i].is(kPraise)) continue;
    // "Announces it instead of showing it" sets two deeds side by side, not two wordings.
    if (follower && i + 2 < pieces.size() && pieces[i + 2].is(kPlain | kCraft) && pieces[i + 2].text.ends_with("ing"))
      continue;
    const Pieces subject = since(pieces.first(i), kComma | kAboutText);
    if (follower && pieces[i - 1].is(kMarked)) return true;
    if (subject.empty() || (!follower && is_open_question(remark.clause))) continue;
    const bool stands_alone = subject.size() == i || pieces[i - subject.size() - 1].is(kComma);
    if (count_of(subject, kContent) >= (stands_alone || subject.size() == 1 ? 1U : 2U)) return true;
    if (stands_alone && subject.size() <= 3 && !has(subject, kPointer | kAddress | kOpen)) return true;
    if (follower && subject.back().is(kRecast)) return true;
  }
  return false;
}

/// What follows "the word" or "the verb": "the word you want is affects", "the plain verb, use, is shorter".
bool follows_mention_as_a_word(Pieces rest) {
  constexpr unsigned kOffered = kContent | kConnective | kOffer;
  const Pieces part = up_to(rest, kComma);
  if (part.empty()) return up_to(rest.subspan(1), kComma).size() == 1 && rest[1].is(kOffered | kPlain);
  if (part.size() + 2 == rest.size() && rest.back().is(kNew)) return true;  // "There is a verb for this, endorse"
  if (part.size() == 1) return part.front().is(kOffered) && !part.front().text.ends_with('s');
  const Piece& before_last = part[part.size() - 2];
  return (part.back().is(kOffered) && (before_last.is(kCopula) || before_last.text == "like")) ||
         (part.front().is(kOffered) && part[1].is(kCopula | kModal | kPraise));
}

/// What precedes it: "suggests is the honest verb".
bool precedes_mention_as_a_word(Pieces before) {
  const std::size_t predicate = since(before, kCopula).size();
  if (predicate > 2 || predicate + 2 > before.size()) return false;
  return !before[before.size() - predicate - 2].is(kAboutText | kPointer | kOpen);
}

bool names_a_word(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  if (is_open_question(remark.clause)) return false;
  if (pieces.size() > 1 && pieces.back().is(kConnective) && pieces[pieces.size() - 2].is(kLink)) return true;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].is(kRecast) && remark.field != Field::Rule && !has(pieces.first(i), kOpen | kVoice) &&
        (i == 0 || !pieces[i - 1].is(kPointer))) {
      return true;
    }
    if (!pieces[i].is(kMention)) continue;
    if (precedes_mention_as_a_word(pieces.first(i))) return true;
    if (i + 1 < pieces.size() && follows_mention_as_a_word(pieces.subspan(i + 1))) return true;
  }
  return false;
}

/// A new word that needs an article to be a noun. Without one, in a noun's place, it can only be named as a word.
bool is_no_bare_noun(const Piece& piece, const Lexicon& lexicon) {
  const auto ends_it = [&](const std::string& ending) { return piece.text.ends_with(ending); };
  return piece.is(kNew) && !is_digit(piece.text.front()) && std::ranges::none_of(lexicon.noun_endings, ends_it);
}

bool may_be_plural(const Piece& piece) {
  return piece.text.ends_with('s') && !piece.text.ends_with("ss") && !piece.text.ends_with("ous");
}

bool is_singular_verb(const Piece& piece) {
  return piece.text == "is" || piece.text == "does" || piece.text == "has" ||
         (piece.is(kPlain) && !piece.is(kCraft) && may_be_plural(piece));
}

/// "Tranquil would give a feeling", "because does this alone", "is deteriorated closer?"
bool is_a_word_as_subject(const Remark& remark, std::size_t at) {
  const Pieces pieces = remark.clause.pieces;
  if (at + 1 == pieces.size()) return false;
  const Piece& word = pieces[at];
  const Piece& next = pieces[at + 1];
  if (at == 0 && word.is(kConnective) && !remark.clause.asks && word.text != "so") return is_singular_verb(next);
  const bool opens = at == 0 || pieces[at - 1].is(kComma | kJoint);
  if (opens && word.is(kPlain) && is_singular_verb(word) && next.text == "is") return true;
  if (!is_no_bare_noun(word, remark.author.lexicon())) return false;
  if (at == 1 && remark.clause.asks && pieces[0].is(kFunction) && !pieces[0].is(kPointer | kAddress)) {
    return !next.is(kCraft) && (!may_be_plural(word) || is_singular_verb(pieces[0]) || has(pieces, kPraise));
  }
  if (!opens) return false;
  if (at + 2 < pieces.size()) {
    const Piece& third = pieces[at + 2];
    if (next.is(kCopula) && third.text.ends_with("ed")) return false;  // "Fear is asserted" is about a thing.
    const bool is_a_verb_phrase = word.text.ends_with("ed") && (next.is(kFunction) || next.text.ends_with("ly"));
    if (is_a_verb_phrase && third.is(kCopula | kModal)) return true;  // "Edged up is the idiom"
  }
  return is_singular_verb(next) || (next.is(kModal) && !may_be_plural(word));
}

/// "Ambiguous without statistically", "could you live with affects?"
bool is_a_word_as_object(const Remark& remark, std::size_t at) {
  const Pieces pieces = remark.clause.pieces;
  const Piece& word = pieces[at];
  if (at == 0 || !pieces[at - 1].is(kGovernor) || !is_no_bare_noun(word, remark.author.lexicon())) return false;
  const bool last = at + 1 == pieces.size() || pieces[at + 1].is(kComma);
  if (word.text.ends_with("ly")) return last || pieces[at + 1].is(kFunction);
  return last && pieces[at - 1].is(kLink) && !word.text.ends_with("ing") &&
         (!may_be_plural(word) || has(pieces.first(at), kModal));
}

/// "A stronger verb, trudged or drifted, would show it". After a denial, such a list names what the text lacks.
bool is_a_choice_of_words(const Remark& remark, std::size_t at) {
  const Pieces pieces = remark.clause.pieces;
  if (pieces[at].text != "or" || at == 0 || at + 1 == pieces.size() || !has(pieces, kMention | kModal)) return false;
  const Piece& first = pieces[at - (at > 1 && pieces[at - 1].is(kComma) ? 2 : 1)];
  const Piece& second = pieces[at + 1];
  const auto denies = [](const Piece& piece) { return piece.is(kFunction) && piece.text.starts_with("no"); };
  if (!first.is(kNew | kPlain) || !second.is(kNew | kPlain) || std::ranges::any_of(pieces.first(at), denies))
    return false;
  return std::ranges::any_of(std::array{&first, &second}, [&](const Piece* word) {
    return is_no_bare_noun(*word, remark.author.lexicon()) && !may_be_plural(*word);
  });
}

/// "Readers expect substantially faster": a new adverb on one of the author's words.
bool qualifies_the_authors_word(const Remark& remark, std::size_t at) {
  const Pieces pieces = remark.clause.pieces;
  return at + 2 == pieces.size() && pieces[at].is(kNew) && pieces[at].text.ends_with("ly") && pieces.back().is(kTopic);
}

/// "Was he heartbroken?" hands over the word that an open question would ask for.
bool is_a_guess_at_the_word(const Remark& remark, std::size_t at) {
  const Pieces pieces = remark.clause.pieces;
  if (!remark.clause.asks || at == 0 || has(pieces, kAboutText | kAddress)) return false;
  if (at + 1 < pieces.size() && pieces[at + 1].is(kContent)) return false;  // It describes the noun that follows.
  const Piece& before = pieces[at - 1];
  const bool determined = before.is(kPointer) || before.text.ends_with("other") || before.text == "any";
  return before.is(kFunction) && !determined && is_no_bare_noun(pieces[at], remark.author.lexicon()) &&
         !may_be_plural(pieces[at]);
}

/// With no marks around it, an offered word still shows by standing where grammar has no place for it.
bool has_a_word_out_of_place(const Remark& remark) {
  if (remark.author.lexicon().noun_endings.empty() || remark.field == Field::Rule) return false;
  if (is_open_question(remark.clause)) return false;
  const Pieces pieces = remark.clause.pieces;
  bool left_open = false;  // "It is unclear whether tenants gain or suffer" leaves the words to the author.
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    if (is_a_word_as_subject(remark, at)) return true;
    left_open = left_open || (pieces[at].is(kOpen) && !pieces[at].is(kJoint));
    for (const auto stands_out :
         {is_a_word_as_object, is_a_choice_of_words, qualifies_the_authors_word, is_a_guess_at_the_word}) {
      if (!left_open && stands_out(remark, at)) return true;
    }
  }
  return false;
}

/// A critic may say "I cannot tell who acts", and no more.
bool speaks_as_the_author(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  const Pieces spoken = pieces.subspan(up_to(pieces, kVoice).size());
  return !spoken.empty() && (!has(pieces, kAboutText | kOpen) || has(up_to(spoken, kOpen), kTopic | kNew));
}

bool says_nothing_of_the_text(const Remark& remark) {
  const Clause& clause = remark.clause;
  const Pieces pieces = clause.pieces;
  if (has(pieces, kAboutText) || is_open_question(clause)) return false;
  const std::size_t topic = count_of(pieces, kTopic);
  const std::size_t content = count_of(pieces, kContent);
  const bool is_a_list = has(pieces, kComma) && pieces.size() <= 2 * content + 2 && topic == 0;
  if (clause.presented) return !has(pieces, kOpen) && !is_a_list && (content > 0 || pieces.size() <= 2);
  if (remark.field == Field::Rule) return topic > 1 || content > 3;
  if (clause.asks) return content > 2 || (content > 0 && pieces.size() <= 2);
  const bool addresses_author =
      std::ranges::any_of(pieces, [](const Piece& p) { return p.is(kAddress) && !p.is(kAuthors); });
  const bool points_at_text = pieces.front().text == "this" || pieces.front().text == "that";
  if (addresses_author || points_at_text || has(pieces, kOpen)) return topic > 2 || content > 4;
  return content > 1 || (content == 1 && pieces.size() <= 4);
}

bool strays_into_the_subject(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  // One word of craft may be chance, in a sentence that sets out from the subject.
  if (pieces.front().is(kTopic) && count_of(pieces, kAboutText | kOpen) <= 1 && count_of(pieces, kContent) >= 3) {
    return true;
  }
  const std::size_t allowance = is_open_question(remark.clause) ? 1 : 0;
  std::size_t content = 0;
  for (const Piece& piece : pieces) {
    const bool relative = piece.is(kOpen) && &piece != pieces.data() && (&piece - 1)->is(kNew);
    if (piece.is(kAboutText | kOpen) && !relative) content = 0;
    if (piece.is(kContent)) ++content;
    if (content >= 4 + allowance) return true;
  }
  return false;
}

/// A capital in mid-sentence, unless it may be a name or a German noun.
bool opens_a_sentence_within(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  if (remark.field == Field::Rule && count_of(pieces, kCapital) * 2 >= pieces.size() - 1) return false;  // Title Case
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    if (!piece.is(kCapital) || piece.is(kAddress | kCraft | kOpen)) continue;
    const bool owns_something = i + 1 < pieces.size() && pieces[i + 1].text == "s";  // Orwell's rule
    const bool in_a_name =
        i > 0 && (pieces[i - 1].text == "on" || pieces[i - 1].text == "in") && i + 1 == pieces.size();
    if (in_a_name) continue;
    if (piece.is(kFunction) ||
        (!remark.author.lexicon().capital_nouns && !owns_something && remark.field != Field::Rule)) {
      return true;
    }
  }
  return false;
}

bool hints_at_wording(const Remark& remark) {
  const Pieces pieces = remark.clause.pieces;
  std::size_t letters = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].is(kComma)) letters = pieces[i].text.size() == 1 ? letters + 1 : 0;
    const bool announces =
        !pieces[i].is(kAuthors) && phrase_at(pieces.subspan(i), remark.author.lexicon().announcements) > 0;
    if (letters == 4 || (announces && !is_open_question(remark.clause))) return true;
  }
  return false;
}

struct GuardTest {
  bool (*fails)(const Remark&);
  std::string_view reason;
};
constexpr std::array<GuardTest, 11> kGuardTests = {{
    {marks_off_new_text, "marks off words that are not the author's"},
    {leads_in_to_wording, "leads in to new wording"},
    {advises_on_the_subject, "advises what to say"},
    {commends_wording, "commends words that are not in the text"},
    {names_a_word, "names a word that is not the author's"},
    {has_a_word_out_of_place, "has a new word that stands as a word"},
    {speaks_as_the_author, "speaks in the author's voice"},
    {says_nothing_of_the_text, "has a sentence that is not about the writing"},
    {strays_into_the_subject, "restates the subject at length"},
    {opens_a_sentence_within, "has a sentence inside a sentence"},
    {hints_at_wording, "announces or hints at wording"},
}};

std::optional<std::string_view> vet_field(std::string_view text, Field field, const AuthorsWords& author) {
  constexpr std::size_t kLongestRemark = 600;
  constexpr std::size_t kLongestRule = 160;
  if (text.size() > (field == Field::Rule ? kLongestRule : kLongestRemark)) return "is long enough to hide a rewrite";
  const Reading reading = read_remark(text, author);
  if (reading.has_strange_sign) return "has an arrow or another sign that prose does not need";
  for (const Clause& clause : reading.clauses) {
    for (const GuardTest& test : kGuardTests) {
      if (test.fails({clause, field, author})) return test.reason;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> vet(const Critique& critique) {
  const std::vector<std::string> words = words_of(critique.explanation + ' ' + critique.question);
  const Lexicon& lexicon = Lexicon::for_words(words);
  const AuthorsWords author(critique.context, critique.quote, lexicon);
  if (const auto why = vet_field(critique.explanation, Field::Explanation, author)) {
    return "the explanation " + std::string(*why);
  }
  if (const auto why = vet_field(critique.rule, Field::Rule, author)) return "the rule " + std::string(*why);
  if (const auto why = vet_field(critique.question, Field::Question, author)) {
    return "the question " + std::string(*why);
  }
  return std::nullopt;
}

}  // namespace stet::gadfly
