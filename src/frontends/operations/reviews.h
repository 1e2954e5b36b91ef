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
  static constexpr auto kFields = std::to_array({omitted_if_empty("reason", "Why it has no lines.")});
};
BOOST_DESCRIBE_STRUCT(Finding, (),
                      (id, file, line_start, line_end, side, severity, category, description, suggestion, quote,
                       replacement, score, verdict, sources, reason))

struct Reviewer {
  std::string name;
  std::string model;
  bool ok = true;
  std::size_t findings = 0;
  std::string summary;
  std::optional<ErrorDetail> error;
  Usage usage;
};
BOOST_DESCRIBE_STRUCT(Reviewer, (), (name, model, ok, findings, summary, error, usage))

struct ReviewSummary {
  std::string id;
  std::string time;
  std::string title;
  std::string summary;
  bool complete = true;
  std::optional<double> cost;
};
BOOST_DESCRIBE_STRUCT(ReviewSummary, (), (id, time, title, summary, complete, cost))

struct ReviewReport : ReviewSummary {
  std::string base;
  std::string head;
  std::vector<std::string> failures;
  std::vector<Finding> findings;
  std::vector<Finding> unplaced;
  std::size_t quieted = 0;
  std::size_t outvoted = 0;
  std::vector<review::Skipped> skipped;
  std::vector<std::string> unreviewed;
  std::vector<Reviewer> reviewers;
  Usage usage;
};
BOOST_DESCRIBE_STRUCT(ReviewReport, (ReviewSummary),
                      (base, head, failures, findings, unplaced, quieted, outvoted, skipped, unreviewed, reviewers,
                       usage))

struct ReviewHeading : ReviewSummary {
  std::size_t finding_count = 0;
};
BOOST_DESCRIBE_STRUCT(ReviewHeading, (ReviewSummary), (finding_count))

struct Reviews {
  std::vector<ReviewHeading> reviews;
};
BOOST_DESCRIBE_STRUCT(Reviews, (), (reviews))

[[nodiscard]] Finding finding_of(const review::Finding& finding);
[[nodiscard]] ReviewReport report_of(const review::Review& review);
[[nodiscard]] Reviews headings_of(const std::vector<review::Review>& reviews);

}  // namespace stet::operations
