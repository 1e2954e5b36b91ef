#include "core/reply/lead_in.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/language.h"
#include "core/patch/placing/likeness.h"
#include "core/text/code_fence.h"

namespace stet::reply {
namespace {

constexpr std::size_t kLongestProseLine = 2000;

bool has_phrase(std::string_view words, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return words.contains(" " + std::string(phrase) + " "); });
}

bool ends_with_phrase(std::string_view words, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return words.ends_with(" " + std::string(phrase) + " "); });
}

bool opens_with_phrase(std::string_view words, std::initializer_list<std::string_view> phrases) {
  for (const std::string_view filler : {" then ", " now ", " and ", " also ", " finally "}) {
    if (words.starts_with(filler)) words.remove_prefix(filler.size() - 1);
  }
  return std::ranges::any_of(phrases, [&](auto phrase) { return words.starts_with(" " + std::string(phrase) + " "); });
}

bool has_only_words(std::string_view words, std::string_view list) {
  return std::ranges::all_of(split(words, ' '), [&](auto word) { return word.empty() || is_among(word, list); });
}

bool has_inner_dot(std::string_view token) {
  const std::size_t dot = token.find('.');
  return dot != std::string_view::npos && dot + 1 < token.size() && is_alpha(token[dot + 1]);
}

std::string spaced_words(std::string_view prose) {
  std::string words = " ";
  for (const std::string_view token : split(prose, ' ')) {
    for (const char c : has_inner_dot(token) ? "FILE " : to_lower(token) + " ") {
      if (is_alpha(c) || words.back() != ' ') words.push_back(is_alpha(c) ? c : ' ');
    }
  }
  return words;
}

/// The object of the verb that `tokens` follow, up to the next clause. Nothing if only a use of something went.
std::vector<std::string> object_in(std::span<const std::string_view> tokens) {
  const auto is_about_the_rest = [](std::string_view token) {
    return has_phrase(spaced_words(token),
                      {"is", "are", "was", "were", "stays", "stay", "remains", "remain", "unchanged"});
  };
  const bool has_second_clause = std::ranges::any_of(tokens, is_about_the_rest);
  std::vector<std::string> names;
  for (const std::string_view token : tokens) {
    const std::string word = spaced_words(token);
    if (has_phrase(word, {"call", "calls", "use", "usage", "reference", "references", "argument", "parameter", "flag",
                          "dependency", "import", "s"})) {
      return {};
    }
    const bool is_verb = std::ranges::all_of(token, is_lower) && token.ends_with("ed") &&
                         !has_phrase(word, {"unused", "deprecated", "outdated"});
    const bool ends_object =
        has_phrase(" from in inside to of for on with by so as since because but which that kept left made ", {token});
    if (is_verb || ends_object || (has_second_clause && token == "and")) break;
    for (const std::string_view name : patch::names_in(token)) names.push_back(to_lower(name));
    if (token.ends_with('.') || token.ends_with(';') || (has_second_clause && token.ends_with(','))) break;
  }
  return names;
}

}  // namespace

LeadIn::LeadIn(std::string_view line) {
  line = trim(line.substr(line.size() - std::min(line.size(), kLongestProseLine)));
  words_ = spaced_words(line);
  points_ahead_ = line.substr(0, line.find_last_not_of("*_") + 1).ends_with(':');
  for (const std::string_view stop : {". ", "! ", "? "}) {
    if (const std::size_t at = line.rfind(stop); at != std::string_view::npos) line.remove_prefix(at + 1);
  }
  last_sentence_ = spaced_words(line);
}

LeadIn LeadIn::above(const Scanner& scanner) {
  for (std::size_t index = scanner.at; index-- > scanner.prose_begin;) {
    LeadIn lead_in(scanner.line(index));
    if (!has_only_words(lead_in.words_, " FILE ")) return lead_in;
  }
  return LeadIn("");
}

bool LeadIn::has(std::initializer_list<std::string_view> phrases, std::size_t most_words) const {
  return std::cmp_less_equal(std::ranges::count(words_, ' '), most_words + 1) && has_phrase(words_, phrases);
}

bool LeadIn::quotes_the_file() const {
  const std::string& words = last_sentence_;
  if (announces_change()) return false;
  const bool is_dated = has_phrase(words, {"current", "existing", "original", "old", "currently", "right now"});
  const bool is_label = has_only_words(words,
                                       " before current existing original old currently wrong incorrect buggy "
                                       "problematic here s is your the in FILE code version file function method line "
                                       "lines implementation ");
  if (is_label) return is_dated || has_phrase(words, {"before", "wrong", "incorrect", "buggy", "problematic"});
  // A statement about the code, and no order or proposal.
  const std::string_view clause = std::string_view(words).substr(words.starts_with(" in FILE ") ? 8 : 0);
  const bool states =
      opens_with_phrase(clause, {"your", "you", "the", "this", "here", "it", "FILE", "in your", "at the", "right now",
                                 "currently", "i see", "i can see", "looking at"});
  if (!points_ahead_ || !states ||
      has_phrase(words, {"so",   "with", "without",   "to",         "try",      "let",    "d",
                         "ll",   "will", "would",     "we",         "you can",  "can be", "needs",
                         "need", "use",  "rewritten", "refactored", "improved", "but",    "including"})) {
    return false;
  }
  return is_dated ||
         has_phrase(words, {"you have", "you wrote", "you had", "at the moment", "as it stands", "offending", "buggy",
                            "faulty", "problematic", "looking at", "i see", "i can see"}) ||
         (opens_with_phrase(clause, {"your"}) && !has_phrase(words, {"now", "final", "full", "complete"}) &&
          ends_with_phrase(words, {"has", "reads", "says", "contains"})) ||
         (has_phrase(words, {"the problem", "the bug", "the issue", "the error", "the culprit"}) &&
          has_phrase(words, {"is here", "is in", "is on", "is this", "lies", "occurs", "comes from"}));
}

bool LeadIn::gives_new_side() const {
  return has_phrase(words_, {"after", "with", "to", "becomes"}) &&
         has_only_words(words_,
                        " after with to becomes and then replace change it this that them the following code in FILE ");
}

bool LeadIn::is_hedged() const {
  return has_phrase(last_sentence_, {"you could", "optionally", "if you want", "if you prefer", "if you d like"});
}

bool LeadIn::announces_change() const {
  return has_phrase(last_sentence_, {"should", "fix", "fixed", "correct", "corrected", "update", "updated", "instead",
                                     "new", "after", "change", "replace", "add", "becomes", "revised", "modified"});
}

bool LeadIn::gives_an_order() const {
  return !is_hedged() && !only_illustrates() &&
         (announces_change() || has_only_words(last_sentence_, " in FILE then next and also finally ") ||
          has_phrase(last_sentence_, {"step", "same file", "modify", "edit", "rewrite", "set", "insert", "rename",
                                      "make", "extend", "wrap"}));
}

bool LeadIn::asks_for_an_edit() const {
  const std::string& words = last_sentence_;
  if (!points_ahead_ || is_hedged() || only_illustrates() ||
      opens_with_phrase(words, {"if", "after", "with", "this", "that", "the", "here"}) ||
      has_phrase(words, {"run", "install", "use it", "call it", "try it", "test it"})) {
    return false;
  }
  return has_phrase(words,
                    {"add", "change", "update", "replace", "modify", "edit", "insert", "create", "remove", "delete"}) ||
         opens_with_phrase(words, {"in FILE", "plus"});
}

bool LeadIn::only_illustrates() const {
  return has_phrase(last_sentence_,
                    {"for reference", "compare", "mirrors", "similar", "already", "no change", "no changes", "as is",
                     "unchanged", "usage", "example", "you can", "to use", "to call", "import it", "key change"});
}

bool LeadIn::shows_a_run() const {
  const std::string& words = last_sentence_;
  constexpr std::ptrdiff_t kMostSpaces = 7;
  if (std::ranges::count(words, ' ') > kMostSpaces || (announces_change() && !has_phrase(words, {"should"})))
    return false;
  return opens_with_phrase(words, {"run", "start", "install", "restart", "output", "expected output", "example output",
                                   "sample output", "you should see", "you ll see", "you will see"}) ||
         ends_with_phrase(words, {"run", "prints", "outputs", "will print", "should print", "should see"});
}

bool LeadIn::asks_to_remove_it() const {
  return points_ahead_ && !announces_change() && !has_phrase(last_sentence_, {"so", "like", "and"}) &&
         has_phrase(last_sentence_, {"remove this", "remove these", "remove the following", "delete this",
                                     "delete these", "delete the following"});
}

bool LeadIn::asks_to_append() const {
  return has_phrase(last_sentence_, {"add", "append", "put"}) &&
         has_phrase(last_sentence_, {"end of FILE", "end of the file", "bottom of FILE", "bottom of the file"});
}

bool LeadIn::asks_to_create() const {
  return has_phrase(last_sentence_, {"create FILE", "new file", "FILE new", "create a new"}) &&
         !has_phrase(last_sentence_, {"update", "updated", "replace"});
}

bool LeadIn::is_about(std::string_view file) const {
  const bool holds_tests = to_lower(file).contains("test") || file.contains("spec") || file.ends_with(".rs");
  return (!holds_tests && !outline::language_of(file).is_prose() &&
          has_phrase(words_, {"a test", "a unit test", "tests for", "example usage", "usage example"})) ||
         has_phrase(words_, {"don t do", "do not do", "avoid this"});
}

bool describes_whole_file(const Scanner& scanner, std::string_view file) {
  const std::size_t first = std::max(scanner.prose_begin, scanner.at - std::min<std::size_t>(scanner.at, 4));
  std::string prose = to_lower(scanner.joined(first, scanner.at));
  std::erase_if(prose, [](char c) { return c == '`' || c == '*'; });
  const auto says = [&](const std::string& phrase) {
    const std::size_t at = prose.find(phrase);
    const auto is_denial = [&](std::string_view word) { return prose.find(word) < at; };
    return at != std::string::npos && !is_denial("not ") && !is_denial("n't ") && !is_denial("than ") &&
           !is_denial("instead ") && !is_denial("without ");
  };
  const std::string name = to_lower(file);
  for (const std::string_view extent : {"full ", "complete ", "entire ", "whole "}) {
    for (const std::string_view state : {"", "updated ", "new ", "revised ", "corrected "}) {
      for (const std::string& thing : std::initializer_list<std::string>{
               "file", "document", "content", name + ":", name + " file", name + " with ", "code for " + name + ":"}) {
        if (says(std::string(extent).append(state).append(thing))) return true;
      }
    }
  }
  const std::string_view last = trim(prose);
  const bool is_heading = last.ends_with("complete " + name) || last.ends_with("full " + name);
  return (is_heading && (says("complete " + name) || says("full " + name))) ||
         says("replace the contents of " + name + " with");
}

std::vector<std::string> names_said_removed(const Scanner& scanner, std::size_t closer) {
  constexpr std::size_t kMostLines = 12;
  std::vector<std::string> names;
  const auto read = [&](std::string_view line) {
    const auto tokens = split(line.substr(0, kLongestProseLine), ' ');
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      if (!has_phrase(spaced_words(tokens[index]), {"removed", "deleted", "dropped"})) continue;
      if (index > 0 && has_phrase(spaced_words(tokens[index - 1]), {"not", "t", "never", "be"})) continue;
      std::ranges::move(object_in(std::span(tokens).subspan(index + 1)), std::back_inserter(names));
    }
  };
  const std::size_t first = std::max(scanner.prose_begin, scanner.at - std::min(scanner.at, kMostLines));
  for (std::size_t index = first; index < scanner.at; ++index) read(scanner.line(index));
  for (std::size_t index = closer + 1; index <= closer + kMostLines && !fence_line(scanner.line(index)); ++index) {
    read(scanner.line(index));
  }
  return names;
}

}  // namespace stet::reply
