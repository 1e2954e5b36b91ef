// Reviews, verdicts on their findings, and fixes. Secrets are redacted throughout.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "frontends/operations/failure.h"
#include "frontends/operations/usage.h"
#include "jobs/review/review.h"

namespace stet::operations {

enum class Verdict { Accepted, Rejected };
BOOST_DESCRIBE_ENUM(Verdict, Accepted, Rejected)

struct Finding {
  enum class Side { New, Old };
  BOOST_DESCRIBE_NESTED_ENUM(Side, New, Old)
  std::string id;
  std::string file;
  std::optional<std::size_t> line_start;
  std::optional<std::size_t> line_end;
  Side side = Side::New;
  review::Severity severity = review::Severity::Medium;
  std::string category;
  std::string description;
  std::string suggestion;
  std::string quote;
  std::optional<std::string> replacement;
  double score = 0;
  std::optional<Verdict> verdict;
  std::vector<review::Source> sources;
  std::string reason;
  std::string failure;
  std::optional<review::Verification> verification;
  review::Status status = review::Status::New;
  bool outdated = false;
  bool applied = false;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"replacement", "For the quote. An empty one deletes its lines."},
      {"verdict", "A person's."},
      omitted_if_empty("reason", "Why it has no lines."),
      {"failure", "What sets it off, and what happens then."},
      {"verification", "The second pass's verdict, with the lines that it quoted."},
      {"status", "Beside the last review of the same branch."},
      omitted_if_empty("outdated", "Its lines have changed in the work tree since this review."),
      omitted_if_empty("applied", "Its replacement stands in the work tree."),
  });
};
BOOST_DESCRIBE_STRUCT(Finding, (),
                      (id, file, line_start, line_end, side, severity, category, description, suggestion, quote,
                       replacement, score, verdict, sources, reason, failure, verification, status, outdated, applied))

struct Reviewer {
  std::string name;
  std::string model;
  bool ok = true;
  std::size_t findings = 0;
  std::string summary;
  std::optional<ErrorDetail> error;
  Usage usage;
  std::vector<std::string> lookups;
};
BOOST_DESCRIBE_STRUCT(Reviewer, (), (name, model, ok, findings, summary, error, usage, lookups))

struct ReviewSummary {
  std::string id;
  std::string time;
  std::string title;
  std::string summary;
  bool complete = true;
  std::optional<double> cost;
  bool stopped = false;
  std::string branch;
  std::string head;
  std::vector<std::string> failures;
};
BOOST_DESCRIBE_STRUCT(ReviewSummary, (), (id, time, title, summary, complete, cost, stopped, branch, head, failures))

struct ReviewReport : ReviewSummary {
  std::string base;
  std::string since;  ///< The commit of the last review, if only what came after it was sent.
  std::vector<Finding> findings;
  std::vector<Finding> unplaced;
  std::vector<Finding> refuted;
  std::vector<Finding> resolved;
  std::vector<std::string> paths;  ///< Of the files under review.
  std::vector<review::ContextItem> context;
  std::size_t quieted = 0;
  std::size_t outvoted = 0;
  std::vector<review::Skipped> skipped;
  std::vector<std::string> unreviewed;
  std::vector<Reviewer> reviewers;
  Usage usage;
};
BOOST_DESCRIBE_STRUCT(ReviewReport, (ReviewSummary),
                      (base, since, findings, unplaced, refuted, resolved, paths, context, quieted, outvoted, skipped,
                       unreviewed, reviewers, usage))

struct ReviewHeading : ReviewSummary {
  std::size_t finding_count = 0;
};
BOOST_DESCRIBE_STRUCT(ReviewHeading, (ReviewSummary), (finding_count))

struct Reviews {
  std::vector<ReviewHeading> reviews;
};
BOOST_DESCRIBE_STRUCT(Reviews, (), (reviews))

struct Lessons {
  std::vector<review::Lesson> learned;
};
BOOST_DESCRIBE_STRUCT(Lessons, (), (learned))

[[nodiscard]] Finding finding_of(const review::Finding& finding);
[[nodiscard]] ReviewReport report_of(const review::Review& review);
[[nodiscard]] Reviews headings_of(const std::vector<review::Review>& reviews);

}  // namespace stet::operations
