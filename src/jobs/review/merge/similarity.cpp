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

constexpr double kUsualThreshold = 0.7;
constexpr std::string_view kStopWords =
    "a an the and or but if of in on at to for from by with without as is are was were be been being it its this that "
    "these those which when while where who will would should could can may might do does did has have had not no so "
    "than then there their they into instead also only both each any all because since due e g i s t via such";

}  // namespace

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

std::set<std::string> terms_in(std::string_view text) {
  std::set<std::string> terms;
  for (const std::string_view word : words_in(text)) {
    const auto parts = context::identifier_parts(word);
    if (parts.size() > 1) terms.insert("#" + to_lower(join(parts, "")));
    for (const std::string_view written : parts) {
      if (const std::string part = to_lower(written); !is_among(part, kStopWords)) terms.insert(stem_of(part));
    }
  }
  return terms;
}

Likeness::Likeness(const std::vector<Text>& texts) {
  std::map<std::string, std::uint32_t> ids;
  std::vector<double> texts_with;
  for (const auto& [description, code] : texts) {
    const auto quoted = terms_in(code);
    std::vector<Term>& vector = vectors_.emplace_back();
    for (const std::string& term : terms_in(description)) {
      if (quoted.contains(term)) continue;
      const std::uint32_t id = ids.emplace(term, ids.size()).first->second;
      texts_with.resize(ids.size());
      ++texts_with[id];
      vector.push_back({id});
    }
    std::ranges::sort(vector, {}, &Term::id);
  }
  for (std::vector<Term>& vector : vectors_) {
    double squares = 0;
    for (Term& term : vector) {
      term.weight = std::sqrt(std::log1p(static_cast<double>(texts.size() + 2) / texts_with[term.id]));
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

bool name_different_things(std::string_view a, std::string_view b, std::string_view code) {
  const auto quoted = words_in(code);
  const auto names_in = [&](std::string_view description) {
    std::set<std::string_view> names;
    for (const std::string_view word : words_in(description)) {
      const bool is_code = std::ranges::count(quoted, word) > 0 || description.contains("`" + std::string(word) + "`");
      if (is_code && !is_among(word, kStopWords)) names.insert(word);
    }
    return names;
  };
  if (quoted.empty()) return false;
  const auto of_a = names_in(a);
  const auto of_b = names_in(b);
  return !std::ranges::includes(of_a, of_b) && !std::ranges::includes(of_b, of_a);
}

double likeness_for_threshold(double threshold) {
  return std::pow(threshold, std::log(kLikely) / std::log(kUsualThreshold));
}

}  // namespace stet::review
