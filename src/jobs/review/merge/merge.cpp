#include "jobs/review/merge/merge.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <span>
#include <tuple>

#include "core/base/strings.h"
#include "infra/config/config.h"
#include "jobs/review/merge/similarity.h"

namespace stet::review {
namespace {

using Group = std::vector<const Finding*>;
using Links = std::vector<std::vector<float>>;

/// Below any threshold even when averaged, so one pair in different places keeps two groups apart.
constexpr float kApart = -1e30F;
/// A reviewer seldom says one thing twice.
constexpr double kSameReviewerFactor = 0.5;
constexpr std::size_t kNearLines = 3;
/// Grouping takes the square of this in time and memory. More findings are grouped in slices, sorted by place.
constexpr std::size_t kMostCompared = 2000;
constexpr std::size_t kMostRefereed = 40;

const std::string& provider_of(const Finding& finding) { return finding.sources.front().provider; }

bool places_agree(const Finding& a, const Finding& b) {
  if (!a.file.empty() && !b.file.empty() && a.file != b.file) return false;
  const bool one_reviewer = provider_of(a) == provider_of(b);
  if (!a.placed() || !b.placed()) return a.placed() == b.placed() || !one_reviewer;
  // Numbers in the old file and in the new one cannot be compared.
  if (a.removed != b.removed) return !one_reviewer;
  const std::size_t slack = one_reviewer ? 0 : kNearLines;
  return a.lines.first <= b.lines.last + slack && b.lines.first <= a.lines.last + slack;
}

std::vector<Group> identical_groups(const std::vector<Finding>& findings) {
  std::map<std::tuple<std::string_view, LineRange, bool, std::string>, std::size_t> numbers;
  std::vector<Group> groups;
  for (const Finding& finding : findings) {
    const std::tuple key(std::string_view(finding.file), finding.lines, finding.removed,
                         to_lower(trim(finding.description)));
    const auto [entry, added] = numbers.emplace(key, groups.size());
    if (added) groups.emplace_back();
    groups[entry->second].push_back(&finding);
  }
  return groups;
}

bool kinds_agree(const Finding& a, const Finding& b) {
  return a.category == b.category && std::abs(std::to_underlying(a.severity) - std::to_underlying(b.severity)) <= 1;
}

/// A pair that words alone cannot settle.
struct Doubt {
  std::size_t a = 0;
  std::size_t b = 0;
  double likeness = 0;
};

void settle_doubts(std::span<const Finding* const> findings, std::vector<Doubt> doubts, const Referee& referee,
                   Links& links) {
  if (!referee || doubts.empty()) return;
  std::ranges::stable_sort(doubts, {}, [](const Doubt& doubt) { return std::abs(doubt.likeness - kLikely); });
  doubts.resize(std::min(doubts.size(), kMostRefereed));
  std::vector<FindingPair> pairs;
  pairs.reserve(doubts.size());
  for (const Doubt& doubt : doubts) pairs.emplace_back(findings[doubt.b], findings[doubt.a]);
  const auto same = referee(pairs);
  for (std::size_t i = 0; same && i < doubts.size(); ++i) {
    links[doubts[i].a][doubts[i].b] = links[doubts[i].b][doubts[i].a] = (*same)[i] ? 1 : kApart;
  }
}

Links links_of(std::span<const Finding* const> findings, const Referee& referee) {
  std::vector<Likeness::Text> texts;
  for (const Finding* finding : findings) texts.push_back({finding->description, finding->own_lines()});
  const Likeness words(texts);
  Links links(findings.size(), std::vector<float>(findings.size(), kApart));
  std::vector<Doubt> doubts;
  for (std::size_t a = 0; a < findings.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const Finding& one = *findings[a];
      const Finding& other = *findings[b];
      if (!places_agree(one, other)) continue;
      const bool one_reviewer = provider_of(one) == provider_of(other);
      const bool is_verbatim = one.description == other.description;
      const double alike = is_verbatim ? 1 : words.between(a, b);
      const double likeness = one_reviewer && !is_verbatim ? alike * kSameReviewerFactor : alike;
      // One sentence with other names in it is about other things.
      const bool is_parallel =
          (alike >= kSure || one_reviewer) &&
          name_different_things(one.description, other.description, texts[a].code + ' ' + texts[b].code);
      const bool is_sure = likeness >= kSure && !is_parallel;
      links[a][b] = links[b][a] =
          is_sure || (kinds_agree(one, other) && !is_parallel) ? static_cast<float>(likeness) : 0;
      // On the same lines, two remarks may agree without a word in common.
      const bool is_possible = likeness >= kLikely / 2 || (one.placed() && other.placed());
      if (!one_reviewer && is_possible && !is_sure) doubts.push_back({a, b, likeness});
    }
  }
  settle_doubts(findings, std::move(doubts), referee, links);
  return links;
}

/// Average linkage, by following each group's nearest neighbour until two are nearest to each other.
void add_linked_groups(std::span<const Finding* const> findings, Links links, double least, std::vector<Group>& done) {
  std::vector<Group> groups;
  for (const Finding* finding : findings) groups.push_back({finding});
  std::vector<std::size_t> open(findings.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<std::size_t> chain;
  while (!open.empty()) {
    if (chain.empty()) chain.push_back(open.front());
    const std::size_t last = chain.back();
    const std::size_t before = chain.size() > 1 ? chain[chain.size() - 2] : last;
    std::size_t nearest = before;
    for (const std::size_t other : open) {
      if (other != last && (nearest == last || links[last][other] > links[last][nearest])) nearest = other;
    }
    if (nearest == last || links[last][nearest] < least) {
      done.push_back(std::move(groups[last]));
      std::erase(open, last);
      chain.pop_back();
    } else if (nearest != before) {
      chain.push_back(nearest);
    } else {
      const auto share =
          static_cast<float>(groups[last].size()) / static_cast<float>(groups[last].size() + groups[before].size());
      std::erase(open, last);
      for (const std::size_t other : open) {
        links[before][other] = links[other][before] = std::lerp(links[before][other], links[last][other], share);
      }
      groups[before].insert(groups[before].end(), groups[last].begin(), groups[last].end());
      chain.resize(chain.size() - 2);
    }
  }
}

std::vector<Group> groups_of(const std::vector<Finding>& findings, const config::Merge& settings,
                             const Referee& referee) {
  if (settings.enabled && settings.strategy == "simple") return identical_groups(findings);
  Group all;
  for (const Finding& finding : findings) all.push_back(&finding);
  std::ranges::stable_sort(all, {}, [](const Finding* finding) { return std::tie(finding->file, finding->lines); });
  const std::size_t slice = settings.enabled ? kMostCompared : 1;
  std::vector<Group> groups;
  for (std::size_t from = 0; from < all.size(); from += slice) {
    const auto some = std::span(all).subspan(from, std::min(slice, all.size() - from));
    add_linked_groups(some, links_of(some, referee), likeness_for_threshold(settings.similarity_threshold), groups);
  }
  return groups;
}

double precision_of(const Finding& finding, const Priors& priors) {
  const auto entry = priors.find({provider_of_reviewer(provider_of(finding)), finding.category});
  return (entry == priors.end() ? Prior{} : entry->second).precision();
}

/// The most severe member speaks for the group, so that a wrong join never shows the lesser problem in its place.
Finding joined(Group group, const Priors& priors) {
  std::ranges::sort(group);
  std::ranges::stable_sort(group, std::greater{}, [&](const Finding* finding) {
    return std::tuple(finding->severity, finding->placed(), precision_of(*finding, priors),
                      finding->replacement.has_value());
  });
  // A replacement is only good for its own quote, so the anchor comes with it.
  Finding result = **std::ranges::max_element(
      group, {}, [](const Finding* finding) { return std::pair(finding->replacement.has_value(), finding->placed()); });
  result.severity = group.front()->severity;
  result.category = group.front()->category;
  result.description = group.front()->description;
  result.failure.clear();
  result.suggestion.clear();
  result.sources.clear();
  for (const Finding* member : group) {
    if (result.file.empty()) result.file = member->file;
    if (result.failure.empty()) result.failure = member->failure;
    if (result.suggestion.empty()) result.suggestion = member->suggestion;
    result.sources.push_back(member->sources.front());
  }
  return result;
}

double score_of(const Group& group, const Finding& result, std::size_t panel, const Priors& priors,
                const config::MergeWeights& weights) {
  const auto share = [](std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const std::size_t providers = result.providers().size();
  const double agreement = result.is_builtin() ? 1 : share(providers, std::max(panel, providers));
  double severity = 0;
  double precision = 0;
  for (const Finding* member : group) {
    severity += share(std::to_underlying(member->severity) + 1, 4 * group.size());
    precision = std::max(precision, precision_of(*member, priors));
  }
  const double evidence = result.placed() && !result.quote.empty() ? 1 : 0;
  const double total = weights.agreement + weights.severity + weights.precision + weights.evidence;
  const double sum = weights.agreement * agreement + weights.severity * severity + weights.precision * precision +
                     weights.evidence * evidence;
  return total > 0 ? std::round(sum / total * 1000) / 1000 : 0;
}

}  // namespace

Merged merge_findings(const std::vector<Finding>& findings, std::size_t panel, const Priors& priors,
                      const config::Merge& settings, const Referee& referee) {
  Merged merged{.distinct = identical_groups(findings).size()};
  const bool needs_two = settings.enabled && settings.strategy == "consensus" && panel >= 2;
  for (const Group& group : groups_of(findings, settings, referee)) {
    Finding finding = joined(group, priors);
    finding.score = score_of(group, finding, panel, priors, settings.weights);
    if (needs_two && finding.providers().size() < 2 && !finding.is_builtin()) {
      ++merged.outvoted;
    } else {
      merged.findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(merged.findings, [](const Finding& a, const Finding& b) {
    return std::tie(b.score, a.file, a.lines) < std::tie(a.score, b.file, b.lines);
  });
  return merged;
}

}  // namespace stet::review
