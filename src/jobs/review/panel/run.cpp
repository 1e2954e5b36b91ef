// The second step of a review, from the panel's answers to the record.
#include <algorithm>
#include <iterator>
#include <set>

#include "core/base/strings.h"
#include "infra/model/models.h"
#include "infra/system/environment.h"
#include "jobs/review/input/tree.h"
#include "jobs/review/merge/referee.h"
#include "jobs/review/panel/carry.h"
#include "jobs/review/panel/checks.h"
#include "jobs/review/panel/panel.h"
#include "jobs/review/panel/summary.h"
#include "jobs/review/panel/verify.h"
#include "jobs/review/publish/post.h"
#include "jobs/review/store/archive.h"

namespace stet::review {
namespace {

/// What earlier verdicts mean for this review.
struct Feedback {
  Priors priors;
  std::vector<Trace> rejected;
};

/// A store that fails must not cost a review, so it only warns.
Feedback feedback_of(const Result<Archive>& archive, const Memory& memory, std::vector<Trace> voted_down,
                     const Run& run) {
  Feedback feedback{.rejected = voted_down};
  for (const Judgement& given : memory.judgements) {
    std::erase_if(voted_down, [&](const Trace& voted) { return voted.id == given.trace.id; });
    if (given.verdict == Verdict::Rejected) feedback.rejected.push_back(given.trace);
  }
  const auto read = [&]() -> Result<> {
    if (!archive) return std::unexpected(archive.error());
    for (const Trace& trace : voted_down) STET_TRY(archive->judge({trace, Verdict::Rejected}));
    feedback.priors = STET_TRY(archive->priors());
    return {};
  };
  if (const Result<> done = read(); !done) run.warn("Earlier feedback could not be read: " + done.error().message);
  return feedback;
}

std::string redacted_diff(const std::vector<ChangedFile>& files) {
  std::string text;
  for (const ChangedFile& file : files) {
    if (file.withheld) continue;
    git::FileDiff diff = file.diff;
    for (Hunk& hunk : diff.hunks) {
      const auto lines = rewritten_lines(hunk, redact);
      for (std::size_t i = 0; i < lines.size(); ++i) hunk.lines[i].text = lines[i];
    }
    text += git::write_diff(diff);
  }
  return text;
}

bool runs_in_ci() {
  const std::string flag = to_lower(environment_variable("CI").value_or("false"));
  return (flag != "false" && flag != "0") || environment_variable("GITHUB_ACTIONS") ||
         environment_variable("JENKINS_URL") || environment_variable("TF_BUILD");
}

/// For each piece, how many models reviewed it.
std::vector<std::size_t> coverage_of(const Plan& plan, const std::vector<Answer>& answers) {
  std::vector<std::size_t> readers(plan.pieces.size());
  for (const Answer& answer : answers) {
    for (const Pieces pieces : answer.reviewed) {
      for (const Piece& piece : pieces) ++readers[&piece - plan.pieces.data()];
    }
  }
  return readers;
}

std::vector<std::string> unreviewed_files(const Plan& plan, const std::vector<std::size_t>& readers) {
  std::set<std::string> files;
  for (std::size_t i = 0; i < readers.size(); ++i) {
    if (readers[i] == 0) files.insert(plan.change.files[plan.pieces[i].file].diff.path);
  }
  return {files.begin(), files.end()};
}

/// Names the reviewers and what they left unread, and gives all their findings.
std::vector<Finding> collect(const Services& services, const Plan& plan, std::vector<Answer>& answers, Review& review,
                             const Run& run) {
  std::vector<Finding> findings;
  for (Answer& answer : answers) {
    std::ranges::move(answer.findings, std::back_inserter(findings));
    review.reviewers.push_back(answer.result);
  }
  auto sure = builtin_findings(plan.all_files());
  ReviewerResult& builtin = review.reviewers.emplace_back(
      ReviewerResult{.name = std::string(config::kBuiltin), .finding_count = sure.size()});
  std::ranges::move(sure, std::back_inserter(findings));

  const bool lacks_model = answers.empty() && !services.models.builtin_was_asked_for() && !plan.pieces.empty();
  if (lacks_model && runs_in_ci()) {
    builtin.error =
        Error{ErrorKind::Model, "no model is set, and in CI its checks alone do not count as a review",
              std::string(model::kHowToSetAModel) + " To ask for these checks alone, pass --provider builtin."};
  } else if (lacks_model) {
    run.notice("No model is set, so only the built-in checks ran. " + std::string(model::kHowToSetAModel));
  }
  if (!answers.empty() || builtin.error) review.unreviewed = unreviewed_files(plan, coverage_of(plan, answers));
  review.unreviewed.insert(review.unreviewed.end(), plan.change.unreadable.begin(), plan.change.unreadable.end());
  return findings;
}

/// Moves those that were rejected before to `review.rejected`, one for each rejection.
void quiet_rejected(const std::vector<Trace>& rejected, std::vector<Finding>& findings, Review& review) {
  std::erase_if(findings, [&](const Finding& finding) {
    const auto trace = std::ranges::find_if(rejected, [&](const Trace& one) { return is_same_finding(one, finding); });
    if (trace == rejected.end()) return false;
    if (std::ranges::count(review.rejected, trace->id, &Finding::id) == 0) {
      Finding& quieted = review.rejected.emplace_back(finding);
      quieted.id = trace->id;
      quieted.verdict = Verdict::Rejected;
      quieted.replacement.reset();
    }
    return true;
  });
  review.quieted = review.rejected.size();
}

std::vector<Finding> merged_findings(const Services& services, const Plan& plan, const std::vector<Answer>& answers,
                                     const std::vector<Finding>& findings, const Priors& priors, Review& review,
                                     const Run& run) {
  config::Merge settings = plan.change.config.merge;
  if (settings.strategy == "consensus" &&
      std::ranges::any_of(coverage_of(plan, answers), [](std::size_t readers) { return readers < 2; })) {
    run.warn("A consensus needs two reviewers for all of the diff, so lone findings are kept.");
    settings.strategy = "intelligent";
  }
  const auto panel = std::ranges::count_if(answers, [](const Answer& answer) { return !answer.reviewed.empty(); });
  Merged merged = merge_findings(findings, panel, priors, settings,
                                 panel > 1 ? model_referee(services, plan.change.config, run) : Referee());
  review.outvoted = merged.outvoted;
  review.measures.distinct_findings = merged.distinct + review.quieted;
  name_findings(merged.findings);
  return std::move(merged.findings);
}

/// All that is known before any reviewer is asked.
Review review_heading(const Plan& plan) {
  const Change& change = plan.change;
  Review review{.id = random_hex(8),
                .title = change.title,
                .base = change.base,
                .head = change.head,
                .branch = plan.memory.branch,
                .since = plan.memory.whole_branch ? plan.memory.last->head : "",
                .setup = plan.memory.setup,
                .diff = redacted_diff(plan.all_files()),
                .skipped = change.skipped,
                .measures = plan.measures};
  for (const ChangedFile& file : plan.all_files()) {
    if (!file.withheld) review.files.push_back(file.diff.path);
  }
  return review;
}

/// What at least one reviewer was sent.
std::vector<ContextItem> context_sent(const std::vector<Assignment>& panel) {
  std::vector<ContextItem> items;
  std::set<std::string_view> named;
  for (const Assignment& member : panel) {
    for (const Prompt& prompt : member.prompts) {
      std::ranges::copy_if(prompt.context, std::back_inserter(items),
                           [&](const ContextItem& item) { return named.insert(item.file).second; });
    }
  }
  return items;
}

void record(const Result<Archive>& archive, const Plan& plan, const Review& review, const Run& run) {
  if (!archive || (plan.all_files().empty() && !plan.memory.last)) return;
  if (const Result<> added = archive->add(review, plan.memory.series); !added) {
    run.warn("The review could not be recorded: " + added.error().message);
  }
}

}  // namespace

Result<Review> run_review(const Services& services, const Plan& plan, const Run& run) {
  const Change& change = plan.change;
  const auto panel = STET_TRY(assignments_of(services, plan));
  const Result<Archive> archive = Archive::open(services);
  const Feedback feedback = feedback_of(
      archive, plan.memory, change.github ? STET_TRY(voted_down(*change.github)) : std::vector<Trace>{}, run);
  const context::Tree tree = tree_after(services, change);
  std::vector<Answer> answers = ask_panel(plan, tree, panel, run);
  const bool has_answer = std::ranges::any_of(answers, [](const Answer& answer) { return !answer.reviewed.empty(); });
  if (run.stop.stop_requested() && !has_answer) STET_TRY(run.check());

  Review review = review_heading(plan);
  review.context = context_sent(panel);
  std::vector<Finding> findings = collect(services, plan, answers, review, run);
  quiet_rejected(feedback.rejected, findings, review);
  findings = merged_findings(services, plan, answers, findings, feedback.priors, review, run);
  if (plan.verify) verify_findings(plan, tree, panel, answers, findings, run);
  review.stopped = run.stop.stop_requested();
  carry_over(plan, tree, answers, findings, review);
  quiet_rejected(feedback.rejected, findings, review);
  for (Finding& finding : findings) {
    (finding.refuted()  ? review.refuted
     : finding.placed() ? review.findings
                        : review.unplaced)
        .push_back(std::move(finding));
  }
  review.summary = summary_of(services, plan, review, run);
  review.time_ms = now_ms();
  review.spend = run.budget->spent();
  record(archive, plan, review, run);
  return review;
}

}  // namespace stet::review
