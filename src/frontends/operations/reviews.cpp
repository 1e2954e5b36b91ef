#include "frontends/operations/reviews.h"

#include <fmt/format.h>

#include <array>

#include "core/base/strings.h"
#include "core/outline/language.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/proposals.h"
#include "frontends/operations/review_request.h"
#include "infra/git/file_diff.h"
#include "infra/system/environment.h"
#include "infra/workspace/listing.h"

namespace stet::operations {
namespace {

Reviewer reviewer_of(const review::ReviewerResult& reviewer) {
  return {.name = reviewer.name,
          .model = reviewer.model,
          .ok = !reviewer.error,
          .findings = reviewer.finding_count,
          .summary = reviewer.summary,
          .error = reviewer.error ? std::optional(error_body_of(*reviewer.error).error) : std::nullopt,
          .usage = usage_of(reviewer.spend),
          .lookups = reviewer.lookups};
}

ReviewSummary summary_of(const review::Review& review) {
  return {.id = review.id,
          .time = iso_time(review.time_ms),
          .title = review.title,
          .summary = review.summary,
          .complete = review.complete(),
          .cost = usage_of(review.spend).cost,
          .stopped = review.stopped,
          .branch = review.branch,
          .head = review.head,
          .failures = review.failures()};
}

Outcome<Reviews> list_reviews(const NoFields& /*request*/, const Call& call) {
  constexpr std::size_t kShown = 100;
  return headings_of(STET_TRY(review::past_reviews(call.services, kShown)));
}

struct ReviewedFile {
  std::string file;
  std::string old_file;
  git::FileDiff::Status status = git::FileDiff::Status::Modified;
  std::vector<DiffHunk> hunks;
  std::string language;
};
BOOST_DESCRIBE_STRUCT(ReviewedFile, (), (file, old_file, status, hunks, language))

struct Review : ReviewReport {
  std::vector<ReviewedFile> files;
  std::vector<Finding> rejected;  ///< Those that `quieted` counts.
};
BOOST_DESCRIBE_STRUCT(Review, (ReviewReport), (files, rejected))

Review with_diff(const review::Review& review) {
  Review shown{report_of(review)};
  shown.rejected = list_of(review.rejected, finding_of);
  for (const git::FileDiff& file : git::parse_diff(review.diff).value_or(std::vector<git::FileDiff>())) {
    if (workspace::is_never_listed(file.path)) continue;
    shown.files.push_back({file.path, file.old_path, file.status, list_of(file.hunks, hunk_with_words),
                           std::string(outline::language_of(file.path, "").name)});
  }
  return shown;
}

Outcome<Review> past_review(const NoFields& /*request*/, const Call& call) {
  review::Review review = STET_TRY(review::past_review(call.services, call.id));
  review::compare_with_work_tree(call.services, review);
  return with_diff(review);
}

struct ReviewedText {
  std::string text;
  std::string language;
};
BOOST_DESCRIBE_STRUCT(ReviewedText, (), (text, language))

Outcome<ReviewedText> read_reviewed(const FilePath& request, const Call& call) {
  const review::Review review = STET_TRY(review::past_review(call.services, call.id));
  const std::string text = STET_TRY(review::reviewed_text(call.services, review, request.path));
  return ReviewedText{text, std::string(outline::language_of(request.path, text).name)};
}

struct MarkdownReport {
  std::string markdown;
};
BOOST_DESCRIBE_STRUCT(MarkdownReport, (), (markdown))

Outcome<MarkdownReport> write_report(const NoFields& /*request*/, const Call& call) {
  return MarkdownReport{review::merged_report(STET_TRY(review::past_review(call.services, call.id)))};
}

Outcome<Review> run_review(const ReviewRequest& request, const Call& call) {
  const review::Request asked = STET_TRY(review_request(request, call));
  return with_diff(STET_TRY(review::review_changes(call.services, asked, call.start())));
}

struct AgentReviewRequest : ReviewOptions {
  bool staged = false;
};
BOOST_DESCRIBE_STRUCT(AgentReviewRequest, (ReviewOptions), (staged))

Outcome<ReviewReport> review_for_agent(const AgentReviewRequest& request, const Call& call) {
  using Target = review::Request::Target;
  std::vector<Target> named;
  if (request.staged) named.push_back(Target::Staged);
  if (request.base && !request.base->empty()) named.push_back(Target::Branch);
  if (request.diff && !request.diff->empty()) named.push_back(Target::Diff);
  if (named.size() > 1) {
    return fail(ErrorKind::Usage, "more than one of staged, base and diff was given", "Give one, or none.");
  }
  const review::Request asked = request.asking(named.empty() ? Target::Uncommitted : named.front());
  return report_of(STET_TRY(review::review_changes(call.services, asked, call.start())));
}

struct VerdictRequest {
  enum class Choice { Accepted, Rejected, None };
  BOOST_DESCRIBE_NESTED_ENUM(Choice, Accepted, Rejected, None)
  Choice verdict = Choice::None;
  std::string why;
  static constexpr auto kFields = std::to_array<FieldNote>(
      {required("verdict"), {"why", "The reason for a rejection, which later reviewers are told."}});
};
BOOST_DESCRIBE_STRUCT(VerdictRequest, (), (verdict, why))

Outcome<Finding> give_verdict(const VerdictRequest& request, const Call& call) {
  review::Verdict verdict = review::Verdict::None;
  if (request.verdict == VerdictRequest::Choice::Accepted) verdict = review::Verdict::Accepted;
  if (request.verdict == VerdictRequest::Choice::Rejected) verdict = review::Verdict::Rejected;
  return finding_of(STET_TRY(review::give_feedback(call.services, call.id, verdict, request.why)));
}

Outcome<Lessons> list_lessons(const NoFields& /*request*/, const Call& call) {
  return Lessons{STET_TRY(review::lessons(call.services))};
}

Outcome<review::Lesson> forget_lesson(const NoFields& /*request*/, const Call& call) {
  return STET_TRY(review::forget_lesson(call.services, call.id));
}

Outcome<Proposal> propose_fix(const NoFields& /*request*/, const Call& call) {
  const review::Finding finding = STET_TRY(review::past_finding(call.services, call.id));
  const Snapshot file = STET_TRY(landing::read_visible(call.services, finding.file));
  landing::Proposal proposal = STET_TRY(review::propose_fix(call.services, finding, file));
  if (proposal.refused()) return std::unexpected(Failure(proposal.refusals));
  const std::string summary = fmt::format("fix: {}", shortened(finding.description, 100));
  return STET_TRY(offer_proposal(call.services, {.proposal = std::move(proposal), .summary = summary}));
}

}  // namespace

const Operation kReviews = declare<list_reviews>("reviews", Effect::Reads, "The latest reviews");
const Operation kReview = declare<run_review>("review", Effect::Consults, "Run a review");
const Operation kReviewForAgent =
    declare<review_for_agent>("review", Effect::Consults,
                              "Review code changes with the user's reviewer models; by default, all uncommitted work.");
const Operation kPastReview = declare<past_review>("pastReview", Effect::Reads, "A review, with its diff");
const Operation kReviewedText =
    declare<read_reviewed>("reviewedText", Effect::Reads, "A whole file as it was reviewed");
const Operation kReviewReport = declare<write_report>("reviewReport", Effect::Reads, "A review as Markdown");
const Operation kVerdict = declare<give_verdict>("verdict", Effect::Writes, "Accept or reject a finding");
const Operation kLessons = declare<list_lessons>("learned", Effect::Reads, "The reasons given for rejecting findings");
const Operation kForgetLesson = declare<forget_lesson>("unlearn", Effect::Writes, "Remove such a reason");
const Operation kFix = declare<propose_fix>("fix", Effect::Reads, "Propose a finding's replacement");

Finding finding_of(const review::Finding& finding) {
  Finding shown{.id = finding.id,
                .file = finding.file,
                .side = finding.removed ? Finding::Side::Old : Finding::Side::New,
                .severity = finding.severity,
                .category = finding.category,
                .description = finding.description,
                .suggestion = finding.suggestion,
                .quote = finding.quote,
                .replacement = finding.replacement,
                .score = finding.score,
                .sources = finding.sources,
                .reason = finding.unplaced_reason,
                .failure = finding.failure,
                .verification = finding.verification,
                .status = finding.status,
                .outdated = finding.outdated,
                .applied = finding.applied};
  if (finding.placed()) {
    shown.line_start = finding.lines.first;
    shown.line_end = finding.lines.last;
  }
  if (finding.verdict == review::Verdict::Accepted) shown.verdict = Verdict::Accepted;
  if (finding.verdict == review::Verdict::Rejected) shown.verdict = Verdict::Rejected;
  return shown;
}

ReviewReport report_of(const review::Review& review) {
  ReviewReport report{summary_of(review)};
  report.base = review.base;
  report.since = review.since;
  report.findings = list_of(review.findings, finding_of);
  report.unplaced = list_of(review.unplaced, finding_of);
  report.refuted = list_of(review.refuted, finding_of);
  report.resolved = list_of(review.resolved, finding_of);
  report.paths = review.files;
  report.context = review.context;
  report.quieted = review.quieted;
  report.outvoted = review.outvoted;
  report.skipped = review.skipped;
  report.unreviewed = review.unreviewed;
  report.reviewers = list_of(review.reviewers, reviewer_of);
  report.usage = usage_of(review.spend);
  return report;
}

Reviews headings_of(const std::vector<review::Review>& reviews) {
  return {list_of(reviews, [](const review::Review& review) {
    return ReviewHeading{summary_of(review), review.findings.size() + review.unplaced.size()};
  })};
}

}  // namespace stet::operations
