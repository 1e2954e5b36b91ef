#include "jobs/review/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/lines.h"

namespace stet::review {

std::optional<Severity> severity_named(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames{"low minor nit nitpick info note trivial", "medium moderate warning",
                                                   "high major error", "critical blocker severe"};
  // Its first word, so that "**High**" and "critical (data loss)" are read too.
  const auto begin = std::ranges::find_if(name, is_alpha);
  const std::string wanted = to_lower(std::string_view(begin, std::find_if_not(begin, name.end(), is_alpha)));
  for (std::size_t rank = 0; rank < kNames.size(); ++rank) {
    if (is_among(wanted, kNames[rank])) return static_cast<Severity>(rank);
  }
  return std::nullopt;
}

std::vector<std::string> Finding::providers() const {
  std::vector<std::string> names;
  for (const Source& source : sources) {
    if (std::ranges::count(names, source.provider) == 0) names.push_back(source.provider);
  }
  return names;
}

std::string Finding::place() const {
  if (!placed()) return file;
  return fmt::format("{}:{}{}", file, lines.first, lines.last > lines.first ? fmt::format("-{}", lines.last) : "");
}

std::string_view Finding::head() const { return std::string_view(prefix).substr(prefix.rfind('\n') + 1); }

std::string_view Finding::tail() const { return without_ending(std::string_view(suffix).substr(0, suffix.find('\n'))); }

std::string Finding::own_lines() const { return std::string(head()).append(quote).append(tail()); }

std::string Finding::fixed_lines() const { return std::string(head()).append(*replacement).append(tail()); }

std::string cost_of(const Spend& spend) {
  if (spend.calls > 0 && spend.unpriced_calls == spend.calls) return "cost unknown";
  return fmt::format("{}${:.4f}", spend.unpriced_calls > 0 ? "at least " : "", spend.dollars);
}

std::vector<const Finding*> Review::all_findings() const {
  std::vector<const Finding*> all;
  for (const auto* list : {&findings, &unplaced}) {
    for (const Finding& finding : *list) all.push_back(&finding);
  }
  return all;
}

std::vector<std::string> Review::omissions() const {
  std::vector<std::string> sentences;
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& [file, reason] : skipped) by_reason[reason].push_back(file);
  sentences.reserve(by_reason.size() + 2);
  for (const auto& [reason, files] : by_reason) {
    sentences.push_back(fmt::format("Skipped ({}): {}.", reason, some_of(files, 10)));
  }
  if (quieted > 0) sentences.push_back(fmt::format("Left out: {} rejected before.", counted(quieted, "finding")));
  if (outvoted > 0) {
    sentences.push_back(fmt::format("Left out: {} that only one reviewer made.", counted(outvoted, "finding")));
  }
  return sentences;
}

std::string some_of(const std::vector<std::string>& items, std::size_t most) {
  if (items.size() <= most) return join(items, ", ");
  return fmt::format("{} and {} more", join(std::span(items).first(most), ", "), items.size() - most);
}

std::vector<std::string> Review::failures() const {
  std::vector<std::string> sentences;
  for (const ReviewerResult& reviewer : reviewers) {
    if (!reviewer.error) continue;
    const auto& [kind, message, hint] = *reviewer.error;
    sentences.push_back(
        fmt::format("Reviewer {} failed: {}.{}{}", reviewer.name, message, hint.empty() ? "" : " ", hint));
  }
  if (!complete()) {
    sentences.push_back(fmt::format("The review is incomplete. Not reviewed: {}.", some_of(unreviewed, 10)));
  }
  return sentences;
}

}  // namespace stet::review
