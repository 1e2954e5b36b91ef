#include "jobs/review/panel/carry.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "jobs/review/merge/trace.h"
#include "jobs/review/place/place.h"

namespace stet::review {
namespace {

constexpr std::string_view kAwaitsReview = "its lines have changed, and have not been reviewed since";

/// Both ways, so that neither can pass for the other when it is the lesser. A built-in check need not repeat what a
/// model added to it.
bool is_found_again(const Finding& earlier, const Finding& now) {
  return is_same_finding(trace_of(earlier), now) && (now.is_builtin() || is_same_finding(trace_of(now), earlier));
}

/// Its lines were rewritten, so only the words are left to go by.
bool is_restated(Finding earlier, const Finding& now) {
  earlier.lines = {};
  return is_found_again(earlier, now);
}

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

/// Marks the one of `found` that repeats `earlier`, if there is one.
bool mark_repeat(const Finding& earlier, bool stands, std::span<Finding> found) {
  const auto repeat = std::ranges::find_if(found, [&](const Finding& now) {
    if (now.status != Status::New) return false;
    if (now.id == earlier.id) return true;
    if (!stands) return is_restated(earlier, now) || is_found_again(earlier, now);
    // The same words on a twin of its line are another finding.
    const bool overlaps = now.lines.first <= earlier.lines.last && earlier.lines.first <= now.lines.last;
    return overlaps && is_found_again(earlier, now);
  });
  if (repeat == found.end()) return false;
  repeat->status = Status::Open;
  if (stands && repeat->lines == earlier.lines && repeat->quote == earlier.quote &&
      repeat->replacement == earlier.replacement) {
    repeat->id = earlier.id;
  }
  return true;
}

}  // namespace

void carry_over(const Plan& plan, const context::Tree& tree, const std::vector<Answer>& answers,
                std::vector<Finding>& findings, Review& review) {
  if (!plan.memory.last) return;
  const auto sent = plan.change.paths();
  // What a new base has done to other files, no reviewer has seen.
  const auto is_reviewed = [&](const std::string& file) {
    return !answers.empty() && review.complete() &&
           (plan.memory.last->base == review.base || std::ranges::count(sent, file) > 0);
  };
  Review last = *plan.memory.last;
  last.resolved.clear();
  // These are left out again, unless the verdict has been taken back.
  std::ranges::move(last.rejected, std::back_inserter(last.findings));
  std::vector<Finding> carried;
  for (const Finding* before : last.listed_findings()) {
    Finding finding = *before;
    const bool stands = follow_finding(plan, tree, finding) && finding.unplaced_reason != kAwaitsReview;
    if (mark_repeat(finding, stands, findings)) continue;
    // The built-in checks have just read all of the branch.
    const bool is_gone =
        finding.is_builtin() || (!stands && is_reviewed(finding.file)) || is_said_to_be_fixed(finding, plan, answers);
    if (is_gone || (!stands && finding.refuted())) {
      if (!finding.refuted() && finding.verdict != Verdict::Rejected) {
        review.resolved.emplace_back(*before).status = Status::Resolved;
      }
      continue;
    }
    if (!stands && finding.placed()) {
      finding.lines = {};
      finding.replacement.reset();
      finding.unplaced_reason = kAwaitsReview;
    }
    renew_evidence(plan, tree, finding);
    finding.status = Status::Open;
    carried.push_back(std::move(finding));
  }
  std::ranges::move(carried, std::back_inserter(findings));
  std::ranges::stable_sort(findings, std::greater(), &Finding::score);
}

}  // namespace stet::review
