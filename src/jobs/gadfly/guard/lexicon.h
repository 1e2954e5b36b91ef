// The language of criticism, from data/gadfly/guard.json: English, with some Spanish, German and French. A word that
// is neither here nor in the author's text is new. In another language nearly all are, so nearly all is refused.
#pragma once
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/json.h"

namespace stet::gadfly {

/// Bits that say what a piece of a remark is.
namespace trait {
// From the lexicon.
inline constexpr unsigned kFunction = 1U << 0;
inline constexpr unsigned kOpen = 1U << 1;        ///< Opens a question that no yes or no answers.
inline constexpr unsigned kVoice = 1U << 2;       ///< The first person.
inline constexpr unsigned kAddress = 1U << 3;     ///< The second person.
inline constexpr unsigned kConnective = 1U << 4;  ///< A function word that is often the one offered.
inline constexpr unsigned kTerm = 1U << 5;        ///< A term of art, which a critic may put in quotation marks.
inline constexpr unsigned kCraft = 1U << 6;       ///< About writing or reading.
inline constexpr unsigned kPlain = 1U << 7;       ///< Too general to carry a subject.
inline constexpr unsigned kMention = 1U << 8;     ///< "word", "verb": a word may be named next.
inline constexpr unsigned kOffer = 1U << 9;       ///< A verb of wording.
inline constexpr unsigned kLink = 1U << 10;       ///< Leads from what is replaced to what replaces it.
inline constexpr unsigned kPraise = 1U << 11;
inline constexpr unsigned kModal = 1U << 12;  ///< Gives advice: "could", "should".
inline constexpr unsigned kCopula = 1U << 13;
inline constexpr unsigned kPointer = 1U << 14;   ///< An article, or a pronoun that can stand for the text.
inline constexpr unsigned kJoint = 1U << 15;     ///< May open a clause inside a sentence.
inline constexpr unsigned kGovernor = 1U << 16;  ///< A preposition that a noun must follow.
// From the author's text.
inline constexpr unsigned kAuthors = 1U << 17;  ///< The author uses it, in some form.
inline constexpr unsigned kTopic = 1U << 18;    ///< Carries the author's subject.
inline constexpr unsigned kNew = 1U << 19;      ///< Carries a subject, and the author does not use it.
inline constexpr unsigned kRecast = 1U << 20;   ///< A word of the quote in another form: "decided" for "deciding".
// From its place in the remark.
inline constexpr unsigned kQuotation = 1U << 21;  ///< Marked off, and a run of the author's words.
inline constexpr unsigned kMarked = 1U << 22;     ///< Marked off, and not.
inline constexpr unsigned kComma = 1U << 23;
inline constexpr unsigned kCapital = 1U << 24;  ///< A capital that neither its place nor the author accounts for.
}  // namespace trait

using Phrase = std::vector<std::string>;

/// The form in which words are compared.
[[nodiscard]] std::string comparable(std::string_view word);

class Lexicon {
 public:
  /// For the language that knows the most of these comparable() words.
  [[nodiscard]] static const Lexicon& for_words(const std::vector<std::string>& words);

  /// Of a comparable() word.
  [[nodiscard]] unsigned traits_of(const std::string& word) const;

  std::vector<Phrase> lead_ins;           ///< Wording may come next.
  std::vector<Phrase> followers;          ///< Wording may have come just before.
  std::vector<Phrase> namings;            ///< The name of a fault comes next.
  std::vector<Phrase> announcements;      ///< Wording is somewhere about, perhaps as a riddle.
  std::vector<std::string> noun_endings;  ///< Empty for a language whose grammar the guard does not know.
  bool capital_nouns = false;

 private:
  explicit Lexicon(const json::value& data);
  [[nodiscard]] unsigned listed(const std::string& entry) const;

  std::unordered_map<std::string, unsigned> words_;  ///< An entry that ends in `*` is a stem.
};

}  // namespace stet::gadfly
