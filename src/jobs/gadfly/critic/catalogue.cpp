#include "jobs/gadfly/critic/catalogue.h"

#include <algorithm>
#include <utility>

#include "core/base/embedded.h"
#include "core/base/json.h"
#include "core/base/strings.h"
#include "infra/config/config.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kLongestQuoteInSlot = 60;
/// A rule that the user wrote outranks most that they did not.
constexpr double kWeightOfUsersRule = 8;

Check check_named(std::string_view name) {
  if (name == "doubled-word") return Check::DoubledWord;
  if (name == "long-sentence") return Check::LongSentence;
  if (name == "repeated-opener") return Check::RepeatedOpener;
  if (name == "long-paragraph") return Check::LongParagraph;
  return Check::None;
}

Rule read_rule(const json::value& entry, const WordLists& lists, Vocabulary& vocabulary) {
  const auto patterns = [&](std::string_view key) {
    std::vector<Pattern> read;
    for (const std::string& source : strings_field(entry, key)) read.emplace_back(source, lists, vocabulary);
    return read;
  };
  Rule rule;
  rule.id = string_field(entry, "id").value();
  rule.category = category_named(string_field(entry, "category").value()).value();
  rule.severity = severity_named(string_field(entry, "severity").value()).value();
  rule.weight = number_field(entry, "weight").value();
  rule.rule = string_field(entry, "rule").value();
  rule.explanation = string_field(entry, "explanation").value();
  rule.questions = strings_field(entry, "questions");
  rule.patterns = patterns("match");
  rule.formal_patterns = patterns("formalMatch");
  rule.unless = patterns("unless");
  rule.check = check_named(string_field(entry, "check").value_or(""));
  rule.anywhere = bool_field(entry, "anywhere").value_or(false);
  return rule;
}

}  // namespace

std::string fill_slots(std::string_view wording, std::string_view quote) {
  return replace_all(wording, "{quote}", "“" + shortened(on_one_line(quote), kLongestQuoteInSlot) + "”");
}

Annotation Rule::annotate(std::string_view text, Span span) const {
  Annotation annotation;
  annotation.span = span;
  annotation.quote = span.in(text);
  annotation.category = category;
  annotation.severity = severity;
  annotation.explanation = fill_slots(explanation, annotation.quote);
  annotation.rule = rule;
  // The same words always get the same question, and different words some variety.
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(annotation.quote, is_alpha));
  annotation.question = fill_slots(questions[letters % questions.size()], annotation.quote);
  annotation.rule_id = id;
  return annotation;
}

Catalogue::Catalogue() {
  const json::value data = parse_json(embedded_file("data/gadfly/rules.json").value()).value();
  WordLists lists;
  for (const auto& list : field(data, "words").as_object()) lists.emplace(list.key(), list.value().as_string());
  const auto set = [&](std::string_view name) { return token_set(name, lists, vocabulary_); };
  lists_ = {set("@english"),    set("@foreign"), set("@personal"),       set("@abbreviation"),
            set("@repeatable"), set("@joint"),   set("@jointAfterComma")};
  for (const json::value& entry : array_field(data, "rules")) rules_.push_back(read_rule(entry, lists, vocabulary_));
  index();
}

std::shared_ptr<const Catalogue> Catalogue::builtin() {
  static const auto catalogue = std::make_shared<const Catalogue>();
  return catalogue;
}

Result<std::shared_ptr<const Catalogue>> Catalogue::load(const config::Gadfly& settings) {
  std::shared_ptr<const Catalogue> catalogue;
  if (settings.rules.empty()) {
    catalogue = builtin();
  } else {
    const auto extended = std::make_shared<Catalogue>();
    for (const config::GadflyRule& rule : settings.rules) STET_TRY(extended->add(rule));
    extended->index();
    catalogue = extended;
  }
  for (const std::string& name : settings.disable) {
    if (auto known = catalogue->check_name(name); !known) {
      return fail(ErrorKind::Config, "gadfly.disable: " + known.error().message, known.error().hint);
    }
  }
  return catalogue;
}

Result<> Catalogue::add(const config::GadflyRule& given) {
  const auto mistake = [&](const std::string& problem, std::string hint) {
    return fail(ErrorKind::Config, "gadfly.rules: the rule '" + given.id + "' " + problem, std::move(hint));
  };
  const auto category = category_named(given.category);
  const auto severity = severity_named(given.severity);
  if (!category) return mistake("has an unknown category", "Use one of " + join(kNamesOf<Category>, ", ") + ".");
  if (!severity) return mistake("has an unknown severity", "Use one of " + join(kNamesOf<Severity>, ", ") + ".");
  if (is_blank(given.id) || is_blank(given.rule) || is_blank(given.explanation) || given.questions.empty()) {
    return mistake("is incomplete", "Give it an id, a rule, an explanation and a list of questions.");
  }
  Rule rule;
  rule.id = given.id;
  rule.category = *category;
  rule.severity = *severity;
  rule.weight = kWeightOfUsersRule;
  rule.rule = given.rule;
  rule.explanation = given.explanation;
  rule.questions = given.questions;
  rule.anywhere = rule.users_own = true;
  for (const std::string& phrase : given.phrases) rule.patterns.push_back(Pattern::literal(phrase, vocabulary_));
  if (!given.pattern.empty()) {
    auto regex = Regex::compile(given.pattern);
    if (!regex) return mistake("has a bad pattern: " + regex.error().message, regex.error().hint);
    rule.regex = *std::move(regex);
  }
  std::erase_if(rules_, [&](const Rule& other) { return other.id == rule.id; });
  rules_.push_back(std::move(rule));
  return {};
}

void Catalogue::index() {
  leads_.assign(vocabulary_.size(), {});
  unkeyed_leads_.clear();
  const auto add_lead = [&](const Rule& rule, const Pattern& pattern, bool formal) {
    if (const auto key = pattern.key()) {
      for (const WordId word : *key->words) leads_[word].push_back({&rule, &pattern, key->offset, formal});
    } else {
      unkeyed_leads_.push_back({&rule, &pattern, 0, formal});
    }
  };
  for (const Rule& rule : rules_) {
    for (const Pattern& pattern : rule.patterns) add_lead(rule, pattern, false);
    for (const Pattern& pattern : rule.formal_patterns) add_lead(rule, pattern, true);
  }
}

const Rule* Catalogue::find(std::string_view name) const {
  name = trim(name);
  const auto found = std::ranges::find_if(rules_, [&](const Rule& rule) {
    return equals_ignoring_case(rule.id, name) || equals_ignoring_case(rule.rule, name);
  });
  return found == rules_.end() ? nullptr : &*found;
}

Result<> Catalogue::check_name(std::string_view name) const {
  std::vector<std::string> names(kNamesOf<Category>.begin(), kNamesOf<Category>.end());
  for (const Rule& rule : rules_) names.push_back(rule.id);
  if (std::ranges::find(names, name) != names.end()) return {};
  const auto near = nearest_names(name, names);
  return fail(ErrorKind::NotFound, "there is no rule or category '" + std::string(name) + "'",
              (near.empty() ? "" : "Did you mean '" + near.front() + "'? ") + "`stet gadfly rules` lists them.");
}

}  // namespace stet::gadfly
