// What is kept of a finding to know it again in a later run, in which lines have moved and reviewers use other words.
#pragma once
#include <compare>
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

  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "line_hashes", .key = "lines"}});
};
BOOST_DESCRIBE_STRUCT(Trace, (), (id, file, category, description, line_hashes, finders))

[[nodiscard]] Trace trace_of(const Finding& finding);
/// Whether it is on the same code and says the same. Another problem on that line is another finding.
[[nodiscard]] bool is_same_finding(const Trace& earlier, const Finding& finding);
/// Gives each finding an id that depends on its file, its lines' text and its category, and that no other has:
/// neither one of these, nor a different one among `judged`.
void name_findings(std::vector<Finding>& findings, const std::vector<Trace>& judged);

}  // namespace stet::review
