// What a review finds.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enums.h"
#include "core/base/error.h"
#include "core/base/shape.h"
#include "core/text/span.h"
#include "infra/system/run.h"

namespace stet::review {

enum class Severity { Low, Medium, High, Critical };
BOOST_DESCRIBE_ENUM(Severity, Low, Medium, High, Critical)
/// Reads those names in any case, and the others that reviewers use, such as "major" and "nit".
[[nodiscard]] std::optional<Severity> severity_named(std::string_view name);

enum class Verdict { None, Accepted, Rejected };

/// One reviewer's own words for a finding.
struct Source {
  std::string provider;
  std::string id;
  Severity severity = Severity::Medium;
  std::string category;
  std::string description;
  std::string suggestion;
};
BOOST_DESCRIBE_STRUCT(Source, (), (provider, id, severity, category, description, suggestion))

struct Finding {
  std::string id;  ///< The same in a later run, if the same lines get the same kind of finding.
  std::string file;
  LineRange lines;       ///< Where the quote was found; {0, 0} if it was not.
  bool removed = false;  ///< It is about lines that the change removes, and `lines` count in the old file.
  Severity severity = Severity::Medium;
  std::string category;
  std::string description;
  std::string suggestion;
  /// The anchor. Once placed, these are the file's own text, secrets aside, and together they make whole lines.
  std::string prefix;
  std::string quote;
  std::string suffix;
  bool has_twins = false;  ///< Its lines stood in the file more than once, or may have.
  /// The quote is whole lines with "[secret]" in them, and the replacement has "[secret 1]" for the first of those.
  /// Only propose_fix() can apply it.
  bool holds_secret = false;
  /// New text for `quote`. Kept only where the reviewer's quote was sure enough to write on.
  std::optional<std::string> replacement;
  std::string unplaced_reason;  ///< Empty once placed.
  double score = 0;             ///< 0 to 1.
  std::vector<Source> sources;
  Verdict verdict = Verdict::None;

  [[nodiscard]] bool placed() const { return lines.first > 0; }
  /// The distinct providers among the sources.
  [[nodiscard]] std::vector<std::string> providers() const;
  /// "src/a.py:3-5", or only the file.
  [[nodiscard]] std::string place() const;
  // What shares a line with the quote, before and after it, without the line's ending.
  [[nodiscard]] std::string_view head() const;
  [[nodiscard]] std::string_view tail() const;
  /// The head, the quote and the tail.
  [[nodiscard]] std::string own_lines() const;
  /// The same lines with the replacement made. Needs one.
  [[nodiscard]] std::string fixed_lines() const;
};

struct Skipped {
  std::string file;
  std::string reason;  ///< "lockfile", "binary".
};
BOOST_DESCRIBE_STRUCT(Skipped, (), (file, reason))

/// How one member of the panel fared.
struct ReviewerResult {
  std::string name;
  std::string model;  ///< Empty for `builtin`.
  std::string summary;
  std::size_t finding_count = 0;
  std::optional<Error> error;  ///< Set if any of its requests failed; what the others found still counts.
  Spend spend;

  static constexpr auto kFields = std::to_array<FieldNote>({
      {.member = "finding_count", .key = "findings"},
      {.member = "error", .presence = Presence::OmitEmpty},
  });
};
BOOST_DESCRIBE_STRUCT(ReviewerResult, (), (name, model, summary, finding_count, spend, error))

/// "$0.0123", or that the cost is unknown.
[[nodiscard]] std::string cost_of(const Spend& spend);
/// "a, b and 3 more".
[[nodiscard]] std::string some_of(const std::vector<std::string>& items, std::size_t most);

/// What `stet stats` needs to know about a review.
struct Measures {
  std::size_t context_files = 0;
  std::int64_t context_ms = 0;
  bool had_instructions = false;
  std::size_t distinct_findings = 0;  ///< How many joining only the identical ones would have left.
  std::optional<double> planning_dollars;
};
BOOST_DESCRIBE_STRUCT(Measures, (), (context_files, context_ms, had_instructions, distinct_findings, planning_dollars))

struct Review {
  std::string id;
  std::int64_t time_ms = 0;
  std::string title;  ///< "uncommitted work", "pull request 12".
  std::string base;   ///< Commit ids; empty where there is none.
  std::string head;
  std::string diff;  ///< What was reviewed, with secrets redacted. git::parse_diff() reads it.
  std::string summary;
  std::vector<Finding> findings;  ///< Best first.
  std::vector<Finding> unplaced;
  std::size_t quieted = 0;   ///< Findings left out because they were rejected before.
  std::size_t outvoted = 0;  ///< Lone findings that the `consensus` strategy left out.
  std::vector<Skipped> skipped;
  std::vector<ReviewerResult> reviewers;
  std::vector<std::string> unreviewed;  ///< Files of which some part got no review.
  Spend spend;
  Measures measures;

  /// The placed ones, then the unplaced.
  [[nodiscard]] std::vector<const Finding*> all_findings() const;
  [[nodiscard]] bool complete() const { return unreviewed.empty(); }
  /// A sentence for each failed reviewer, and one for what was not reviewed. Every output shows these.
  [[nodiscard]] std::vector<std::string> failures() const;
  /// A sentence each for the files skipped and the findings left out.
  [[nodiscard]] std::vector<std::string> omissions() const;
};

}  // namespace stet::review
