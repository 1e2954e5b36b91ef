// What is kept of a finding to know it again in a later run, in which lines have moved and reviewers use other words.
#pragma once
#include <compare>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "jobs/review/finding.h"

namespace stet::review {

/// Names the prior that a verdict moves.
struct Finder {
  std::string provider;
  std::string category;
  auto operator<=>(const Finder&) const = default;
};
BOOST_DESCRIBE_STRUCT(Finder, (), (provider, category))

struct Trace {
  std::string id;
  std::string file;
  std::string category;
  std::string description;
  std::vector<std::string> line_hashes;
  std::set<Finder> finders;
  std::optional<Severity> severity;   ///< The first release kept none.
  std::vector<std::string> wordings;  ///< Those of its other reviewers.
  std::string block;

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "line_hashes", .key = "lines"}});
};
BOOST_DESCRIBE_STRUCT(Trace, (), (id, file, category, description, line_hashes, finders, severity, wordings, block))

[[nodiscard]] Trace trace_of(const Finding& finding);
/// Whether it is on the same code and each of its reviewers says the same. Another problem on that line is another
/// finding, and so is one in doubt.
[[nodiscard]] bool is_same_finding(const Trace& earlier, const Finding& finding);
/// Gives each finding an id that depends on all that `fix` and `feedback` act on, and not on its line numbers.
void name_findings(std::vector<Finding>& findings);
/// For code scanning, one for each finding. Unlike an id, it stays the same when a reviewer uses other words.
[[nodiscard]] std::vector<std::string> fingerprints_of(const std::vector<const Finding*>& findings);

}  // namespace stet::review
