#include "jobs/gadfly/critic/catalogue.h"

#include <algorithm>
#include <utility>

#include "core/base/codec.h"
#include "core/base/embedded.h"
#include "core/base/strings.h"
#include "infra/config/config.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kLongestQuoteInSlot = 60;
/// A rule that the user wrote outranks most that they did not.
constexpr double kWeightOfUsersRule = 8;

/// A Rule with its patterns still as text.
struct RuleEntry : Rule {
  std::vector<std::string> match;
  std::vector<std::string> paper_match;
  std::vector<std::string> excuses;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "excuses", .key = "unless"}});
};
BOOST_DESCRIBE_STRUCT(RuleEntry, (),
                      (id, category, severity, weight, rule, explanation, questions, match, paper_match, excuses,
                       unless_cited, not_in, check, anywhere))

struct RulesFile {
  WordLists words;
  std::vector<RuleEntry> rules;
};
BOOST_DESCRIBE_STRUCT(RulesFile, (), (words, rules))

Rule compile_rule(const RuleEntry& entry, const WordLists& lists, Vocabulary& vocabulary) {
  Rule rule = static_cast<const Rule&>(entry);
  for (const std::string& source : entry.match) rule.patterns.emplace_back(source, lists, vocabulary);
  for (const std::string& source : entry.paper_match) rule.paper_patterns.emplace_back(source, lists, vocabulary);
  for (const std::string& source : entry.excuses) rule.unless.emplace_back(source, lists, vocabulary);
  return rule;
}

/// Those that speak of the writer's audience or purpose, if any can; or else the ones that need neither.
std::vector<std::string_view> questions_for(const Rule& rule, const Brief& brief) {
  std::vector<std::string_view> briefed;
  std::vector<std::string_view> plain;
  for (const std::string& question : rule.questions) {
    const bool of_audience = question.contains("{audience}");
    const bool of_purpose = question.contains("{purpose}");
    if ((of_audience && brief.audience.empty()) || (of_purpose && brief.purpose.empty())) continue;
    (of_audience || of_purpose ? briefed : plain).push_back(question);
  }
  return briefed.empty() ? plain : briefed;
}

}  // namespace

std::string fill_slots(std::string_view wording, std::string_view quote, const Brief& brief) {
  const auto quoted = [](std::string_view words) {
    return "“" + shortened(on_one_line(words), kLongestQuoteInSlot) + "”";
  };
  const auto slots = std::to_array<std::pair<std::string_view, std::string>>(
      {{"{quote}", quoted(quote)}, {"{audience}", brief.audience}, {"{purpose}", quoted(brief.purpose)}});
  std::string filled;
  for (std::size_t open = wording.find('{'); open != std::string_view::npos; open = wording.find('{')) {
    filled += wording.substr(0, open);
    wording.remove_prefix(open);
    const auto* slot = std::ranges::find_if(slots, [&](const auto& one) { return wording.starts_with(one.first); });
    filled += slot == slots.end() ? "{" : slot->second;
    wording.remove_prefix(slot == slots.end() ? 1 : slot->first.size());
  }
  return filled.append(wording);
}

Annotation Rule::annotate(std::string_view text, Span span, const Brief& brief) const {
  Annotation annotation;
  annotation.span = span;
  annotation.quote = span.in(text);
  annotation.category = category;
  annotation.severity = severity;
  annotation.explanation = fill_slots(explanation, annotation.quote, brief);
  annotation.rule = rule;
  // The same words always get the same question, and different words some variety.
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(annotation.quote, is_alpha));
  const std::vector<std::string_view> fitting = questions_for(*this, brief);
  annotation.question = fill_slots(fitting[letters % fitting.size()], annotation.quote, brief);
  annotation.rule_id = id;
  return annotation;
}

Catalogue::Catalogue() {
  const auto file = from_json<RulesFile>(parse_json(embedded_file("data/gadfly/rules.json").value()).value()).value();
  const auto set = [&](std::string_view name) { return token_set(name, file.words, vocabulary_); };
  lists_ = {set("@english"),       set("@english|@preposition|@common"),
            set("@foreign"),       set("@abbreviation"),
            set("@repeatable"),    set("@otherWordWithHyphen"),
            set("@opensCompound"), set("@paper"),
            set("@manual"),        set("@fiction")};
  for (const RuleEntry& entry : file.rules) rules_.push_back(compile_rule(entry, file.words, vocabulary_));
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
  if (questions_for(rule, {}).empty()) {
    return mistake("cannot ask about a draft without an audience or a purpose",
                   "Add a question that has neither slot.");
  }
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
  const auto add_lead = [&](const Rule& rule, const Pattern& pattern, bool for_papers) {
    if (const auto key = pattern.key(lists_.common)) {
      for (const WordId word : *key->words) leads_[word].push_back({&rule, &pattern, key->offset, for_papers});
    } else {
      unkeyed_leads_.push_back({&rule, &pattern, 0, for_papers});
    }
  };
  for (const Rule& rule : rules_) {
    for (const Pattern& pattern : rule.patterns) add_lead(rule, pattern, false);
    for (const Pattern& pattern : rule.paper_patterns) add_lead(rule, pattern, true);
  }
}

const Rule* Catalogue::find(std::string_view name) const {
  name = trim(name);
  const auto found = std::ranges::find_if(rules_, [&](const Rule& rule) {
    return equals_ignoring_case(rule.id, name) || equals_ignoring_case(rule.rule, name);
  });
  return found == rules_.end() ? nullptr : &*found;
}

Genre Catalogue::genre_named(std::string_view name) const {
  const std::string words = replace_all(replace_all(to_lower(name), ",", " "), "short story", "short-story");
  for (const std::string_view word : split(words, ' ')) {
    const Token token{word, vocabulary_.find(word)};
    if (lists_.paper.has(token)) return Genre::Paper;
    if (lists_.manual.has(token)) return Genre::Manual;
    if (lists_.fiction.has(token)) return Genre::Fiction;
  }
  return Genre::Other;
}

Result<> Catalogue::check_name(std::string_view name) const {
  if (is_models_own(name)) return {};
  std::vector<std::string> names(kNamesOf<Category>.begin(), kNamesOf<Category>.end());
  for (const Rule& rule : rules_) names.push_back(rule.id);
  if (std::ranges::find(names, name) != names.end()) return {};
  const auto near = nearest_names(name, names);
  return fail(ErrorKind::NotFound, "there is no rule or category '" + std::string(name) + "'",
              (near.empty() ? "" : "Did you mean '" + near.front() + "'? ") + "`stet gadfly rules` lists them.");
}

}  // namespace stet::gadfly
