#include "jobs/gadfly/merge.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kIdDigits = 10;
constexpr double kShareForARepeat = 0.75;

bool is_earlier(const Flag& a, const Flag& b) { return a.annotation.span < b.annotation.span; }
bool is_better(const Flag& a, const Flag& b) { return a.score != b.score ? a.score > b.score : is_earlier(a, b); }

/// Moves `span` to where `quote` is now. False if its words have changed.
bool follow_quote(std::string_view text, const anchor::Locator& locator, Span& span, std::string& quote) {
  if (span.begin < span.end && span.end <= text.size() && span.in(text) == quote && !is_inside_word(text, span.begin) &&
      !is_inside_word(text, span.end)) {
    return true;
  }
  const auto place = locator.locate({quote, {}, {}, std::min(span.begin, text.size())});
  // A fuzzy match means that the writer has been at these words, so the remark may no longer be true.
  if (!place.writable()) return false;
  span = place.span;
  quote = span.in(text);
  return true;
}

/// For each annotation, how often its quote stands earlier in the text, flagged or not. So an id does not depend on
/// which blocks were analysed, or on what was dismissed. One pass, whatever the number of quotes.
std::vector<std::size_t> occurrences_of(std::string_view text, const std::vector<Annotation>& annotations) {
  constexpr std::size_t kBuckets = 4096;
  constexpr std::size_t kLongestCounted = 63;
  const auto bucket = [](std::string_view from) {
    return (static_cast<unsigned char>(from[0]) * 61U + static_cast<unsigned char>(from[1])) % kBuckets;
  };
  std::vector<std::uint64_t> lengths(kBuckets);
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const Annotation& annotation : annotations) {
    const std::string_view quote = annotation.quote;
    counts[quote] = 0;
    if (quote.size() >= 2 && quote.size() <= kLongestCounted) {
      lengths[bucket(quote)] |= std::uint64_t{1} << quote.size();
    }
  }
  std::vector<std::size_t> occurrences;
  std::size_t at = 0;
  for (const Annotation& annotation : annotations) {
    for (; at < annotation.span.begin; ++at) {
      if (at > 0 && is_alnum(text[at - 1])) continue;
      for (std::uint64_t left = lengths[bucket(text.substr(at))]; left != 0; left &= left - 1) {
        const std::size_t end = at + static_cast<std::size_t>(std::countr_zero(left));
        if (end > text.size() || (end < text.size() && is_alnum(text[end]))) continue;
        if (const auto found = counts.find(text.substr(at, end - at)); found != counts.end()) ++found->second;
      }
    }
    occurrences.push_back(counts[annotation.quote]);
  }
  return occurrences;
}

}  // namespace

void merge_overlaps(std::vector<Flag>& flags) {
  if (flags.size() < 2) return;
  std::stable_sort(flags.begin(), flags.end(), is_better);
  std::map<std::pair<bool, std::size_t>, Flag> kept;  // By kind, and by where each ends.
  for (Flag& flag : flags) {
    const Span span = flag.annotation.span;
    const auto better = kept.upper_bound({flag.is_of_sentence, span.begin});
    if (better != kept.end() && better->second.meets(flag)) {
      Severity& severity = better->second.annotation.severity;
      severity = std::max(severity, flag.annotation.severity);
    } else {
      const std::pair key(flag.is_of_sentence, span.end);
      kept.emplace(key, std::move(flag));
    }
  }
  flags.clear();
  for (auto& [end, flag] : kept) flags.push_back(std::move(flag));
  std::sort(flags.begin(), flags.end(), is_earlier);
}

void keep_best(std::vector<Flag>& flags, std::size_t density) {
  if (flags.size() <= density) return;
  std::map<std::string, double> shares;
  for (Flag& flag : flags) {
    double& share = shares.try_emplace(flag.annotation.rule_id, 1).first->second;
    flag.score *= share;
    share *= kShareForARepeat;
  }
  std::sort(flags.begin(), flags.end(), is_better);
  flags.resize(density);
  std::sort(flags.begin(), flags.end(), is_earlier);
}

std::vector<Annotation> resolve_anchors(std::string_view text, const std::vector<Annotation>& known) {
  const anchor::Locator locator(text);
  std::vector<Annotation> resolved;
  for (Annotation annotation : known) {
    if (follow_quote(text, locator, annotation.span, annotation.quote) && resolve_related(text, locator, annotation)) {
      resolved.push_back(std::move(annotation));
    }
  }
  return resolved;
}

bool resolve_related(std::string_view text, const anchor::Locator& locator, Annotation& annotation) {
  return !annotation.related || follow_quote(text, locator, annotation.related->span, annotation.related->quote);
}

std::string key_of(std::string_view rule_id, std::string_view quote) {
  return std::string(is_models_own(rule_id) ? kModelsOwn : rule_id) + '\n' + to_lower(on_one_line(quote));
}

void assign_ids(std::string_view note, std::string_view text, const std::vector<Annotation>& resolved,
                std::vector<Annotation>& annotations) {
  std::multimap<Span, const Annotation*> known_at;
  for (const Annotation& known : resolved) known_at.emplace(known.span, &known);
  std::unordered_set<std::string> taken;
  for (Annotation& annotation : annotations) {
    annotation.id.clear();
    for (auto [it, end] = known_at.equal_range(annotation.span); it != end && annotation.id.empty(); ++it) {
      const Annotation& known = *it->second;
      const bool same_rule = known.rule_id.empty() || known.rule_id == annotation.rule_id;
      if (same_rule && taken.insert(known.id).second) annotation.id = known.id;
    }
  }
  const std::vector<std::size_t> occurrences = occurrences_of(text, annotations);
  std::unordered_map<std::string, std::size_t> next_free;
  for (std::size_t i = 0; i < annotations.size(); ++i) {
    Annotation& annotation = annotations[i];
    if (!annotation.id.empty()) continue;
    const std::string stem =
        annotation.rule_id + '\n' + on_one_line(annotation.quote) + '\n' + std::string(note) + '\n';
    std::size_t& occurrence = next_free[stem];
    occurrence = std::max(occurrence, occurrences[i]);
    do {
      annotation.id = hash_hex(stem + std::to_string(occurrence++), kIdDigits);
    } while (!taken.insert(annotation.id).second);
  }
}

std::vector<Action> merge_annotations(const std::vector<Annotation>& known, const std::vector<Annotation>& current) {
  std::unordered_map<std::string_view, const Annotation*> before;
  for (const Annotation& annotation : known) before.emplace(annotation.id, &annotation);
  std::unordered_set<std::string_view> settled;
  for (const Annotation& annotation : current) settled.insert(annotation.id);

  std::vector<Action> actions;
  for (const Annotation& annotation : known) {
    if (settled.insert(annotation.id).second) actions.push_back({Action::Kind::Clear, annotation});
  }
  for (const Annotation& annotation : current) {
    const auto was = before.find(annotation.id);
    if (was == before.end() || *was->second != annotation) actions.push_back({Action::Kind::Annotate, annotation});
  }
  return actions;
}

}  // namespace stet::gadfly
