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
#include "core/text/hunks.h"
#include "core/text/span.h"
#include "infra/system/run.h"

namespace stet::review {

enum class Severity { Low, Medium, High, Critical };
BOOST_DESCRIBE_ENUM(Severity, Low, Medium, High, Critical)
/// Reads those names in any case, and the others that reviewers use, such as "major" and "nit".
[[nodiscard]] std::optional<Severity> severity_named(std::string_view name);

enum class Verdict { None, Accepted, Rejected };

/// How a finding stands to the last review of the same branch.
enum class Status { New, Open, Resolved };
BOOST_DESCRIBE_ENUM(Status, New, Open, Resolved)

/// Lines that the second pass quoted, as Stet found them in the reviewed revision.
struct Evidence {
  std::string file;
  std::size_t line_start = 0;
  std::size_t line_end = 0;
  std::string quote;

  /// "src/a.py:3".
  [[nodiscard]] std::string place() const;
};
BOOST_DESCRIBE_STRUCT(Evidence, (), (file, line_start, line_end, quote))

/// What came of trying to refute a finding. Only evidence that was found makes it Confirmed or Refuted.
struct Verification {
  enum class Outcome { Undecided, Confirmed, Refuted };
  BOOST_DESCRIBE_NESTED_ENUM(Outcome, Undecided, Confirmed, Refuted)
  Outcome outcome = Outcome::Undecided;
  std::string provider;
  std::string reason;
  std::vector<Evidence> evidence;

  /// "Refuted by openai: every caller checks it."
  [[nodiscard]] std::string sentence() const;
};
BOOST_DESCRIBE_STRUCT(Verification, (), (outcome, provider, reason, evidence))

/// The provider of a reviewer, whose name ends in "#2" if it is that provider's second sample.
[[nodiscard]] std::string provider_of_reviewer(std::string_view name);

/// One reviewer's own words for a finding.
struct Source {
  std::string provider;  ///< The reviewer's name.
  std::string id;
  Severity severity = Severity::Medium;
  std::string category;
  std::string description;
  std::string suggestion;
  std::string failure;
};
BOOST_DESCRIBE_STRUCT(Source, (), (provider, id, severity, category, description, suggestion, failure))

struct Finding {
  std::string id;  ///< Shared only with a finding that says the same of the same code, and has the same fix.
  std::string file;
  LineRange lines;       ///< Where the quote was found; {0, 0} if it was not.
  bool removed = false;  ///< It is about lines that the change removes, and `lines` count in the old file.
  Severity severity = Severity::Medium;
  std::string category;
  std::string description;
  std::string failure;  ///< The input or state that sets it off, and what happens then.
  std::string suggestion;
  /// The anchor. Once placed, these are the file's own text, secrets aside, and together they make whole lines.
  std::string prefix;
  std::string quote;
  std::string suffix;
  std::string block;        ///< The name of the function or section that it is in, if any.
  bool beside_gap = false;  ///< It is about removed lines, and its own are only next to where those were.
  bool has_twins = false;   ///< Its lines stood in the file more than once, or may have.
  /// The quote is whole lines with "[secret]" in them, and the replacement has "[secret 1]" for the first of those.
  /// Only propose_fix() can apply it.
  bool holds_secret = false;
  /// New text for `quote`; empty to delete its lines. Kept only where the quote was sure enough to write on.
  std::optional<std::string> replacement;
  std::string unplaced_reason;  ///< Empty once placed.
  double score = 0;             ///< 0 to 1.
  std::vector<Source> sources;
  std::optional<Verification> verification;
  Status status = Status::New;
  Verdict verdict = Verdict::None;
  // Set by compare_with_work_tree().
  bool outdated = false;  ///< Its lines have changed since the review.
  bool applied = false;   ///< Its replacement stands in the file.

  [[nodiscard]] bool placed() const { return lines.first > 0; }
  [[nodiscard]] bool deletes() const { return replacement && replacement->empty(); }
  [[nodiscard]] bool refuted() const { return verification && verification->outcome == Verification::Outcome::Refuted; }
  /// Takes away its lines, and with them its fix.
  void unplace(std::string_view reason);
  /// Whether one of the built-in checks found it.
  [[nodiscard]] bool is_builtin() const;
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
  /// From its own lines to the fixed ones. With no replacement, all are context.
  [[nodiscard]] std::vector<HunkLine> fix_as_diff() const;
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
  std::vector<std::string> lookups;  ///< "read src/pay.py:10-24".

  static constexpr auto kFields = std::to_array<FieldNote>({
      {.member = "finding_count", .key = "findings"},
      {.member = "error", .presence = Presence::OmitEmpty},
  });
};
BOOST_DESCRIBE_STRUCT(ReviewerResult, (), (name, model, summary, finding_count, spend, error, lookups))

/// Something that went to the reviewers beside the diff.
struct ContextItem {
  std::string role;  ///< "readme", "relatedTests".
  std::string file;  ///< May end in a range of lines.
};
BOOST_DESCRIBE_STRUCT(ContextItem, (), (role, file))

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
  std::string branch;  ///< Empty unless a branch or a pull request was reviewed.
  std::string since;   ///< The commit of the branch's last review, if only what came after it was sent.
  std::string setup;   ///< A hash of the instructions, the reviewers and the templates.
  std::vector<std::string> files;
  std::vector<ContextItem> context;
  std::string diff;  ///< What was reviewed, with secrets redacted. git::parse_diff() reads it.
  std::string summary;
  std::vector<Finding> findings;  ///< Best first.
  std::vector<Finding> unplaced;
  std::vector<Finding> refuted;   ///< By the second pass.
  std::vector<Finding> resolved;  ///< Open in the branch's last review, and placed as they were there.
  std::vector<Finding> rejected;  ///< Those that `quieted` counts, each under the id that was rejected.
  std::size_t quieted = 0;        ///< Findings left out because they were rejected before.
  std::size_t outvoted = 0;       ///< Lone findings that the `consensus` strategy left out.
  std::vector<Skipped> skipped;
  std::vector<ReviewerResult> reviewers;
  std::vector<std::string> unreviewed;  ///< Files of which some part got no review.
  bool stopped = false;                 ///< Before it had ended. It holds what was found until then.
  Spend spend;
  Measures measures;

  /// Those that stand: the placed ones, then the unplaced.
  [[nodiscard]] std::vector<const Finding*> all_findings() const;
  /// Those, and the refuted and the resolved ones.
  [[nodiscard]] std::vector<Finding*> listed_findings();
  [[nodiscard]] bool complete() const { return unreviewed.empty() && !stopped; }
  /// A sentence each for the commits, the files and the context.
  [[nodiscard]] std::vector<std::string> scope(std::size_t most_names) const;
  /// A sentence for each failed reviewer, and one for what was not reviewed. Every output shows these.
  [[nodiscard]] std::vector<std::string> failures() const;
  /// A sentence each for the files skipped and the findings left out.
  [[nodiscard]] std::vector<std::string> omissions() const;
};

}  // namespace stet::review
