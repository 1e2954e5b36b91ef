#include "jobs/review/merge/similarity.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/text/stem.h"
#include "infra/context/terms.h"

namespace stet::review {
namespace {

// Each weight sits on a broad plateau of the score in docs/benchmarks.md; none is at a sharp peak.
constexpr double kIdentifierWeight = 0.8;
constexpr double kIdentifierPartWeight = 0.5;
constexpr double kPathWeight = 0.5;
constexpr double kJargonWeight = 0.4;
constexpr double kTunedLikeness = 0.185;
constexpr double kTunedThreshold = 0.7;
constexpr std::size_t kStemLetters = 6;

constexpr std::string_view kStopWords =
    "a an the and or but if of in on at to for from by with without as is are was were be been being it its this that "
    "these those which when while where who will would should could can may might do does did has have had not no so "
    "than then there their they into instead also only both each any all because since due e g i s t via such";
/// What every review says, whatever it is about.
constexpr std::string_view kJargon =
    "cause lead potential potentially issue problem bug error use using used method function call code line file "
    "result "
    "make allow create mean possible possibly likely incorrect wrong proper correct behavior case value new existing "
    "still even now however currently actual risk ensure consider need add missing check return handle fail failure "
    "logic";

/// In a script without gaps, each pair of neighbouring characters stands for a word.
std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size();) {
    const CodePoint here = code_point_at(text, at);
    const bool unspaced = is_unspaced_script(here.value);
    const std::size_t next = at + here.size;
    if (unspaced || !is_word_character(here.value)) {
      if (begin < at) words.push_back(text.substr(begin, at - begin));
      begin = next;
    }
    if (unspaced && next < text.size()) {
      const CodePoint after = code_point_at(text, next);
      if (is_unspaced_script(after.value)) words.push_back(text.substr(at, here.size + after.size));
    }
    at = next;
  }
  if (begin < text.size()) words.push_back(text.substr(begin));
  return words;
}

std::map<std::string, double> weighted_terms(std::string_view text) {
  static const auto jargon = [] {
    std::set<std::string> stems;
    for (const std::string_view word : split(kJargon, ' ')) stems.insert(stem_of(word));
    return stems;
  }();
  std::map<std::string, double> terms;
  const auto add = [&](std::string_view term, double weight) {
    double& held = terms[std::string(term)];
    held = std::max(held, weight);
  };
  for (const std::string_view run : split(text, ' ')) {
    for (const std::string_view word : words_in(run)) {
      double weight = std::ranges::count(run, '/') >= 2 ? kPathWeight : 1;
      const auto parts = context::identifier_parts(word);
      if (parts.size() > 1) {
        add("#" + to_lower(join(parts, "")), weight * kIdentifierWeight);
        weight *= kIdentifierPartWeight;
      }
      for (const std::string_view written : parts) {
        const std::string part = to_lower(written);
        if (is_among(part, kStopWords)) continue;
        const std::string stem = stem_of(part);
        add(stem.substr(0, is_ascii(stem[0]) ? kStemLetters : 2 * kStemLetters),
            weight * (jargon.contains(stem) ? kJargonWeight : 1));
      }
    }
  }
  return terms;
}

}  // namespace

Likeness::Likeness(const std::vector<std::string_view>& texts) {
  std::map<std::string, std::uint32_t> ids;
  std::vector<double> texts_with;
  for (const std::string_view text : texts) {
    std::vector<Term>& vector = vectors_.emplace_back();
    for (const auto& [term, weight] : weighted_terms(text)) {
      const std::uint32_t id = ids.emplace(term, ids.size()).first->second;
      texts_with.resize(ids.size());
      ++texts_with[id];
      vector.push_back({id, weight});
    }
    std::ranges::sort(vector, {}, &Term::id);
  }
  for (std::vector<Term>& vector : vectors_) {
    double squares = 0;
    for (Term& term : vector) {
      term.weight *= std::sqrt(std::log1p(static_cast<double>(texts.size() + 2) / texts_with[term.id]));
      squares += term.weight * term.weight;
    }
    for (Term& term : vector) term.weight /= std::sqrt(squares);
  }
}

double Likeness::between(std::size_t a, std::size_t b) const {
  double sum = 0;
  auto other = vectors_[b].begin();
  for (const Term& term : vectors_[a]) {
    while (other != vectors_[b].end() && other->id < term.id) ++other;
    if (other != vectors_[b].end() && other->id == term.id) sum += term.weight * other->weight;
  }
  return std::min(sum, 1.0);
}

double likeness_for_threshold(double threshold) {
  return std::pow(threshold, std::log(kTunedLikeness) / std::log(kTunedThreshold));
}

}  // namespace stet::review
