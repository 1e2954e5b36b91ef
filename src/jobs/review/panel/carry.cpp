#include "jobs/review/panel/carry.h"

#include <algorithm>
#include <iterator>

#include "jobs/review/merge/trace.h"
#include "jobs/review/place/place.h"

namespace stet::review {
namespace {

constexpr std::string_view kAwaitsReview = "its lines have changed, and have not been reviewed since";

bool is_said_to_be_fixed(const Finding& finding, const Plan& plan, const std::vector<Answer>& answers) {
  return !plan.memory.since_last.empty() && std::ranges::any_of(answers, [&](const Answer& answer) {
    return std::ranges::count(answer.resolved, finding.id) > 0;
  });
}

/// Without the lines that refuted it, a finding stands again.
void renew_evidence(const Plan& plan, const context::Tree& tree, Finding& finding) {
  if (!finding.verification || plan.memory.since_last.empty()) return;
  for (Evidence& evidence : finding.verification->evidence) {
    if (std::ranges::count(plan.memory.since_last, evidence.file, &git::FileDiff::old_path) == 0) continue;
    const auto found = find_evidence(plan, tree, evidence);
    if (!found) return finding.verification.reset();
    evidence = *found;
  }
}

/// `stands` is whether the earlier one's lines do. If they were rewritten, only the words are left to go by.
bool repeats(const Finding& now, const Finding& earlier, bool stands) {
  if (now.status != Status::New) return false;
  Trace trace = trace_of(earlier);
  if (!stands && is_same_finding(trace, now)) return true;
  if (!stands) trace.line_hashes.clear();
  // The same words on a twin of its line are another finding.
  const bool overlaps = now.lines.first <= earlier.lines.last && earlier.lines.first <= now.lines.last;
  return now.id == earlier.id || ((overlaps || !stands || !earlier.placed()) && is_same_finding(trace, now));
}

/// The earlier one keeps its id, so it also keeps its words, its severity and its fix. The new words go beside them.
Finding with_repeat(Finding earlier, const Finding& now) {
  for (const Source& source : now.sources) {
    const auto is_it = [&](const Source& known) {
      return known.provider == source.provider && known.description == source.description;
    };
    if (std::ranges::none_of(earlier.sources, is_it)) earlier.sources.push_back(source);
  }
  if (now.verification) earlier.verification = now.verification;
  return earlier;
}

/// Whether it means anything that no reviewer made the finding again.
bool was_looked_at(const Finding& finding, const Plan& plan, const std::vector<Answer>& answers, const Review& review) {
  const auto finders = finding.providers();
  const bool finder_failed = std::ranges::any_of(answers, [&](const Answer& answer) {
    return answer.result.error && std::ranges::count(finders, answer.result.name) > 0;
  });
  // What a new base has done to other files, no reviewer has seen.
  const bool was_sent =
      plan.memory.last->base == review.base || std::ranges::count(plan.change.paths(), finding.file) > 0;
  return !answers.empty() && review.complete() && !finder_failed && was_sent;
}

}  // namespace

void carry_over(const Plan& plan, const context::Tree& tree, const std::vector<Answer>& answers,
                std::vector<Finding>& findings, Review& review) {
  if (!plan.memory.last) return;
  Review last = *plan.memory.last;
  last.resolved.clear();
  // These are left out again, unless the verdict has been taken back.
  std::ranges::move(last.rejected, std::back_inserter(last.findings));
  for (const Finding* before : last.listed_findings()) {
    Finding finding = *before;
    const bool stands = follow_finding(plan, tree, finding) && finding.unplaced_reason != kAwaitsReview;
    const auto repeat =
        std::ranges::find_if(findings, [&](const Finding& now) { return repeats(now, finding, stands); });
    if (repeat != findings.end()) {
      if (stands && repeat->id != finding.id && finding.placed()) *repeat = with_repeat(std::move(finding), *repeat);
      repeat->status = Status::Open;
      continue;
    }
    // The built-in checks have just read all of the branch.
    if (finding.is_builtin() || is_said_to_be_fixed(finding, plan, answers) ||
        (!stands && (finding.refuted() || was_looked_at(finding, plan, answers, review)))) {
      if (finding.refuted() || finding.verdict == Verdict::Rejected) continue;
      review.resolved.emplace_back(*before).status = Status::Resolved;
      continue;
    }
    if (!stands) finding.unplace(kAwaitsReview);
    renew_evidence(plan, tree, finding);
    finding.status = Status::Open;
    findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::score);
}

}  // namespace stet::review
