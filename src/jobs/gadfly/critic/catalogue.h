// The rules: data/gadfly/rules.json and the user's own.
#pragma once
#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/gadfly/brief.h"
#include "jobs/gadfly/critic/pattern.h"

namespace stet::config {
struct Gadfly;
struct GadflyRule;
}  // namespace stet::config

namespace stet::gadfly {

/// Faults that take counting rather than matching. Those from TwoSpellings on take the whole draft.
enum class Check {
  None,
  DoubledWord,
  LongSentence,
  RepeatedOpener,
  LongParagraph,
  TwoSpellings,
  LateDefinition,
  MissingTarget
};
constexpr auto spellings_of(Check /*tag*/) {
  return std::to_array<std::string_view>({"none", "doubled-word", "long-sentence", "repeated-opener", "long-paragraph",
                                          "two-spellings", "late-definition", "missing-target"});
}

/// The kinds of writing that the built-in rules tell apart.
enum class Genre { Other, Paper, Manual, Fiction };
BOOST_DESCRIBE_ENUM(Genre, Other, Paper, Manual, Fiction)

struct Rule {
  std::string id;
  Category category = Category::Clarity;
  Severity severity = Severity::Low;
  double weight = 0;  ///< Decides which flags a crowded paragraph shows.
  std::string rule;
  std::string explanation;  ///< `{quote}` is its only slot.
  /// One with `{audience}` or `{purpose}` is asked only if the writer has given that, and then before the others.
  std::vector<std::string> questions;

  std::vector<Pattern> patterns;
  std::vector<Pattern> paper_patterns;  ///< What a paper's editor often changes, and is no fault elsewhere.
  std::vector<Pattern> unless;          ///< One of these nearby in the sentence excuses a match.
  bool unless_cited = false;            ///< So does a citation.
  std::vector<Genre> not_in;
  std::optional<Regex> regex;
  Check check = Check::None;
  bool anywhere = false;   ///< Also in headings and tables.
  bool users_own = false;  ///< Holds in any language.

  [[nodiscard]] bool is_builtin() const {
    return !patterns.empty() || !paper_patterns.empty() || regex || check != Check::None;
  }
  /// An annotation in this rule's words, with no ids yet. `span` and `brief` are the only sources of other words.
  [[nodiscard]] Annotation annotate(std::string_view text, Span span, const Brief& brief) const;
};

struct Fault {
  const Rule* rule = nullptr;
  Span span;
  std::optional<Span> related;
};

/// `wording` with each slot filled.
[[nodiscard]] std::string fill_slots(std::string_view wording, std::string_view quote, const Brief& brief);

/// Immutable, so safe to share between threads.
class Catalogue {
 public:
  /// Has the rules that the config switches off too. Fails (Config) on a mistake in the user's rules.
  [[nodiscard]] static Result<std::shared_ptr<const Catalogue>> load(const config::Gadfly& settings);
  [[nodiscard]] static std::shared_ptr<const Catalogue> builtin();

  [[nodiscard]] const std::vector<Rule>& rules() const { return rules_; }
  /// By its id, or its `rule` text. Null if there is none.
  [[nodiscard]] const Rule* find(std::string_view name) const;
  /// Fails (NotFound) unless `name` is a rule's id, a model's own or a category, and suggests one.
  [[nodiscard]] Result<> check_name(std::string_view name) const;
  /// By any word of a writer's name for it: "conference paper".
  [[nodiscard]] Genre genre_named(std::string_view name) const;

  /// A pattern that is worth trying `offset` tokens before the token in hand; with none, at its sentence's start.
  struct Lead {
    const Rule* rule = nullptr;
    const Pattern* pattern = nullptr;
    std::optional<std::size_t> offset;
    bool for_papers = false;
  };
  [[nodiscard]] const std::vector<Lead>& leads_for(WordId word) const { return leads_[word]; }
  [[nodiscard]] const std::vector<Lead>& leads_for_any_word() const { return unkeyed_leads_; }

  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }

  /// The word lists that the critic's own code reads.
  struct Lists {
    TokenSet english, common, foreign, abbreviation, repeatable, other_word_with_hyphen, opens_compound, paper, manual,
        fiction;
  };
  [[nodiscard]] const Lists& lists() const { return lists_; }

  /// Of the built-in rules. Leads point into the rules, so it stays where it is made.
  Catalogue();
  Catalogue(const Catalogue&) = delete;
  Catalogue& operator=(const Catalogue&) = delete;

 private:
  [[nodiscard]] Result<> add(const config::GadflyRule& given);
  void index();

  Vocabulary vocabulary_;
  Lists lists_;
  std::vector<Rule> rules_;
  std::vector<std::vector<Lead>> leads_;
  std::vector<Lead> unkeyed_leads_;
};

}  // namespace stet::gadfly
