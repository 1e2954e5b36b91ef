#include "jobs/review/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "infra/config/config.h"

namespace stet::review {
namespace {

std::string place_of(const std::string& file, LineRange lines) {
  return fmt::format("{}:{}{}", file, lines.first, lines.last > lines.first ? fmt::format("-{}", lines.last) : "");
}

std::string_view short_commit(std::string_view id) { return id.substr(0, 10); }

}  // namespace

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

std::string Evidence::place() const { return place_of(file, {line_start, line_end}); }

std::string Verification::sentence() const {
  constexpr std::array<std::string_view, 3> kWords{"Left undecided", "Confirmed", "Refuted"};
  return fmt::format("{} by {}{}{}", kWords[std::to_underlying(outcome)], provider, reason.empty() ? "." : ": ",
                     reason);
}

std::string provider_of_reviewer(std::string_view name) { return std::string(name.substr(0, name.find('#'))); }

void Finding::unplace(std::string_view reason) {
  lines = {};
  replacement.reset();
  unplaced_reason = reason;
}

bool Finding::is_builtin() const {
  return std::ranges::any_of(sources, [](const Source& source) { return source.provider == config::kBuiltin; });
}

std::vector<std::string> Finding::providers() const {
  std::vector<std::string> names;
  for (const Source& source : sources) {
    if (std::ranges::count(names, source.provider) == 0) names.push_back(source.provider);
  }
  return names;
}

std::string Finding::place() const { return placed() ? place_of(file, lines) : file; }

std::string_view Finding::head() const { return std::string_view(prefix).substr(prefix.rfind('\n') + 1); }

std::string_view Finding::tail() const { return without_ending(std::string_view(suffix).substr(0, suffix.find('\n'))); }

std::string Finding::own_lines() const { return std::string(head()).append(quote).append(tail()); }

std::string Finding::fixed_lines() const {
  return deletes() ? "" : std::string(head()).append(*replacement).append(tail());
}

std::vector<HunkLine> Finding::fix_as_diff() const {
  const std::string before = own_lines();
  const std::string after = replacement ? fixed_lines() : before;
  const auto lines_in = [](std::string_view text) {
    auto lines = split_lines(text);
    std::ranges::transform(lines, lines.begin(), without_ending);
    return lines;
  };
  const auto old_lines = lines_in(before);
  const auto new_lines = lines_in(after);
  std::vector<HunkLine> diff;
  const auto add = [&](HunkLine::Kind kind, const auto& lines, std::size_t from, std::size_t to) {
    for (; from < to; ++from) diff.push_back({kind, std::string(lines[from]) + '\n'});
  };
  std::size_t done = 0;
  for (const DiffRun& run : diff_items(old_lines, new_lines)) {
    add(HunkLine::Kind::Context, old_lines, std::exchange(done, run.old_end), run.old_begin);
    add(HunkLine::Kind::Removed, old_lines, run.old_begin, run.old_end);
    add(HunkLine::Kind::Added, new_lines, run.new_begin, run.new_end);
  }
  add(HunkLine::Kind::Context, old_lines, done, old_lines.size());
  return diff;
}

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

std::vector<Finding*> Review::listed_findings() {
  std::vector<Finding*> all;
  for (auto* list : {&findings, &unplaced, &refuted, &resolved}) {
    for (Finding& finding : *list) all.push_back(&finding);
  }
  return all;
}

std::vector<std::string> Review::scope(std::size_t most_names) const {
  std::vector<std::string> sentences;
  if (!head.empty()) {
    sentences.push_back(fmt::format("Commit {}{}, against {}.", short_commit(head),
                                    branch.empty() ? "" : " of " + branch, short_commit(base)));
  } else if (!base.empty()) {
    sentences.push_back(fmt::format("On top of commit {}.", short_commit(base)));
  }
  if (!since.empty()) {
    sentences.push_back(since == head
                            ? "Nothing was sent, since this commit was reviewed before."
                            : fmt::format("Only what has changed since commit {} was sent.", short_commit(since)));
  }
  if (!files.empty()) sentences.push_back(fmt::format("Files: {}.", some_of(files, most_names)));
  std::vector<std::string> names;
  names.reserve(context.size());
  for (const ContextItem& item : context) names.push_back(item.file);
  if (!names.empty()) sentences.push_back(fmt::format("Context: {}.", some_of(names, most_names)));
  return sentences;
}

std::vector<std::string> Review::omissions() const {
  std::vector<std::string> sentences;
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& [file, reason] : skipped) by_reason[reason].push_back(file);
  sentences.reserve(by_reason.size() + 2);
  for (const auto& [reason, files] : by_reason) {
    sentences.push_back(fmt::format("Skipped ({}): {}.", reason, some_of(files, 10)));
  }
  if (quieted > 0) {
    std::vector<std::string> names;
    names.reserve(rejected.size());
    for (const Finding& finding : rejected) names.push_back(finding.id + " at " + finding.place());
    sentences.push_back(fmt::format("Left out: {} rejected before{}{}.", counted(quieted, "finding"),
                                    names.empty() ? "" : ", as ", some_of(names, 10)));
  }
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
  if (stopped) sentences.emplace_back("The review was stopped, and has only what was found until then.");
  if (!unreviewed.empty()) {
    sentences.push_back(fmt::format("The review is incomplete. Not reviewed: {}.", some_of(unreviewed, 10)));
  }
  return sentences;
}

}  // namespace stet::review
