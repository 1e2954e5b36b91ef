#include "jobs/gadfly/guard/lexicon.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/embedded.h"
#include "core/base/strings.h"
#include "core/text/fold.h"

namespace stet::gadfly {
namespace {

constexpr std::array<std::pair<std::string_view, unsigned>, 17> kWordLists = {{
    {"function", trait::kFunction},
    {"open", trait::kOpen | trait::kFunction},
    {"voice", trait::kVoice | trait::kFunction},
    {"address", trait::kAddress | trait::kFunction},
    {"connective", trait::kConnective | trait::kFunction},
    {"term", trait::kTerm | trait::kCraft},
    {"craft", trait::kCraft},
    {"plain", trait::kPlain},
    {"mention", trait::kMention | trait::kCraft},
    {"offer", trait::kOffer | trait::kPlain},
    {"link", trait::kLink | trait::kFunction},
    {"modal", trait::kModal | trait::kFunction},
    {"copula", trait::kCopula | trait::kFunction},
    {"pointer", trait::kPointer | trait::kFunction},
    {"joint", trait::kJoint | trait::kFunction},
    {"governor", trait::kGovernor | trait::kFunction},
    {"praise", trait::kPraise | trait::kPlain},
}};

/// An ending, and what the listed form has in its place.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kInflections = {{{"s", ""},
                                                                                         {"es", ""},
                                                                                         {"ies", "y"},
                                                                                         {"ed", ""},
                                                                                         {"ed", "e"},
                                                                                         {"ied", "y"},
                                                                                         {"ing", ""},
                                                                                         {"ing", "e"},
                                                                                         {"ly", ""},
                                                                                         {"er", ""},
                                                                                         {"est", ""}}};
/// "Says" describes the text, where "say" offers one.
constexpr unsigned kKeptByInflection = trait::kTerm | trait::kCraft | trait::kPlain;

std::vector<Phrase> phrases_named(const json::value& data, std::string_view name) {
  std::vector<Phrase> phrases;
  for (const std::string& line : strings_field(field(data, "phrases"), name)) {
    for (const std::string_view text : split(line, '|')) {
      Phrase& phrase = phrases.emplace_back();
      for (const std::string_view word : split(text, ' ')) phrase.push_back(comparable(word));
    }
  }
  return phrases;
}

}  // namespace

std::string comparable(std::string_view word) { return fold_case(fold(word)); }

Lexicon::Lexicon(const json::value& data)
    : noun_endings(strings_field(data, "nounEndings")),
      capital_nouns(bool_field(data, "capitalNouns").value_or(false)) {
  for (const auto& [name, traits] : kWordLists) {
    for (const std::string& line : strings_field(field(data, "words"), name)) {
      for (const std::string_view word : split(line, ' ')) words_[comparable(word)] |= traits;
    }
  }
  lead_ins = phrases_named(data, "leadIn");
  followers = phrases_named(data, "follower");
  namings = phrases_named(data, "naming");
  announcements = phrases_named(data, "announcement");
}

const Lexicon& Lexicon::for_words(const std::vector<std::string>& words) {
  static const std::vector<Lexicon> lexicons = [] {
    const json::value data = parse_json(embedded_file("data/gadfly/guard.json").value()).value();
    std::vector<Lexicon> read;
    for (const json::value& language : data.as_array()) read.push_back(Lexicon(language));
    return read;
  }();
  return *std::ranges::max_element(lexicons, {}, [&](const Lexicon& lexicon) {
    return std::ranges::count_if(words, [&](const std::string& word) { return lexicon.words_.contains(word); });
  });
}

unsigned Lexicon::listed(const std::string& entry) const {
  const auto found = words_.find(entry);
  return found == words_.end() ? 0 : found->second;
}

unsigned Lexicon::traits_of(const std::string& word) const {
  constexpr std::size_t kShortestStem = 3;
  constexpr std::size_t kLongestStem = 14;
  unsigned traits = listed(word);
  if ((traits & trait::kFunction) != 0) return traits;
  for (const auto& [ending, original] : kInflections) {
    if (word.size() < ending.size() + kShortestStem || !word.ends_with(ending)) continue;
    std::string stem = word.substr(0, word.size() - ending.size());
    traits |= listed(stem + std::string(original)) & kKeptByInflection;
    if (stem.back() == stem[stem.size() - 2]) traits |= listed(stem.substr(0, stem.size() - 1)) & kKeptByInflection;
  }
  for (std::size_t size = kShortestStem; size <= word.size() && size <= kLongestStem; ++size) {
    traits |= listed(word.substr(0, size) + '*');
  }
  return traits;
}

}  // namespace stet::gadfly
