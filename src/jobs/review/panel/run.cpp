// The second step of a review, from the panel's answers to the record.
#include <algorithm>
#include <iterator>
#include <set>

#include "core/base/strings.h"
#include "infra/model/models.h"
#include "infra/system/environment.h"
#include "jobs/review/panel/checks.h"
#include "jobs/review/panel/panel.h"
#include "jobs/review/panel/summary.h"
#include "jobs/review/place/place.h"
#include "jobs/review/publish/post.h"
#include "jobs/review/store/archive.h"

namespace stet::review {
namespace {

/// What earlier verdicts mean for this review.
struct Memory {
  Priors priors;
  std::vector<Trace> judged;
  std::vector<Trace> rejected;
};

/// A store that fails must not cost a review, so it only warns.
Memory recall(const Result<Archive>& archive, std::vector<Trace> voted_down, const Run& run) {
  Memory memory{.rejected = voted_down};
  const auto read = [&]() -> Result<> {
    if (!archive) return std::unexpected(archive.error());
    for (const auto& [trace, verdict] : STET_TRY(archive->judgements())) {
      memory.judged.push_back(trace);
      std::erase_if(voted_down, [&, id = trace.id](const Trace& voted) { return voted.id == id; });
      if (verdict == Verdict::Rejected) memory.rejected.push_back(trace);
    }
    for (const Trace& trace : voted_down) {
      STET_TRY(archive->judge({trace, Verdict::Rejected}));
      memory.judged.push_back(trace);
    }
    memory.priors = STET_TRY(archive->priors());
    return {};
  };
  if (const Result<> done = read(); !done) run.warn("Earlier feedback could not be read: " + done.error().message);
  return memory;
}

std::string redacted_diff(const Change& change) {
  std::string text;
  for (const ChangedFile& file : change.files) {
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

/// Names the reviewers and what they left unread, and gives all their findings, placed.
std::vector<Finding> collect(const Services& services, const Plan& plan, std::vector<Answer>& answers, Review& review,
                             const Run& run) {
  std::vector<Finding> findings;
  for (Answer& answer : answers) {
    std::ranges::move(answer.findings, std::back_inserter(findings));
    review.reviewers.push_back(answer.result);
  }
  place_findings(plan, findings);
  auto sure = builtin_findings(plan.change);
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

void add_merged(const Plan& plan, const std::vector<Answer>& answers, const std::vector<Finding>& findings,
                const Memory& memory, Review& review, const Run& run) {
  config::Merge settings = plan.change.config.merge;
  if (settings.strategy == "consensus" &&
      std::ranges::any_of(coverage_of(plan, answers), [](std::size_t readers) { return readers < 2; })) {
    run.warn("A consensus needs two reviewers for all of the diff, so lone findings are kept.");
    settings.strategy = "intelligent";
  }
  const auto panel = std::ranges::count_if(answers, [](const Answer& answer) { return !answer.reviewed.empty(); });
  Merged merged = merge_findings(findings, panel, memory.priors, settings);
  review.outvoted = merged.outvoted;
  review.measures.distinct_findings = merged.distinct;
  review.quieted = std::erase_if(merged.findings, [&](const Finding& finding) {
    return std::ranges::any_of(memory.rejected, [&](const Trace& trace) { return is_same_finding(trace, finding); });
  });
  name_findings(merged.findings, memory.judged);
  for (Finding& finding : merged.findings) {
    (finding.placed() ? review.findings : review.unplaced).push_back(std::move(finding));
  }
}

}  // namespace

Result<Review> run_review(const Services& services, const Plan& plan, const Run& run) {
  const Change& change = plan.change;
  const auto assignments = STET_TRY(assignments_of(services, plan));
  const Result<Archive> archive = Archive::open(services);
  const Memory memory =
      recall(archive, change.github ? STET_TRY(voted_down(*change.github)) : std::vector<Trace>{}, run);
  std::vector<Answer> answers = ask_panel(plan, assignments, run);
  if (run.stop.stop_requested()) STET_TRY(run.check());

  Review review{.id = random_hex(8),
                .time_ms = now_ms(),
                .title = change.title,
                .base = change.base,
                .head = change.head,
                .diff = redacted_diff(change),
                .skipped = change.skipped,
                .measures = plan.measures};
  add_merged(plan, answers, collect(services, plan, answers, review, run), memory, review, run);
  review.summary = summary_of(services, plan, review, run);
  review.spend = run.budget->spent();
  if (archive && !change.files.empty()) {
    if (const Result<> added = archive->add(review); !added) {
      run.warn("The review could not be recorded: " + added.error().message);
    }
  }
  return review;
}

}  // namespace stet::review
