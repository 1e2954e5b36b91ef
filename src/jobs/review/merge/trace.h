// What is kept of a finding to know it again in a later run, in which lines have moved and reviewers use other words.
#pragma once
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/base/json.h"
#include "jobs/review/finding.h"

namespace stet::review {

struct Trace {
  std::string id;
  std::string file;
  std::string category;
  std::string description;
  std::vector<std::string> line_hashes;
  std::set<std::pair<std::string, std::string>> finders;  ///< Provider and category: the priors that a verdict moves.
};

[[nodiscard]] Trace trace_of(const Finding& finding);
/// Whether it is on the same code and says the same. Another problem on that line is another finding.
[[nodiscard]] bool is_same_finding(const Trace& earlier, const Finding& finding);
/// Gives each finding an id that depends on its file, its lines' text and its category, and that no other has:
/// neither one of these, nor a different one among `judged`.
void name_findings(std::vector<Finding>& findings, const std::vector<Trace>& judged);

[[nodiscard]] json::value stored_form(const Trace& trace);
[[nodiscard]] Trace trace_from_stored(const json::value& stored);

}  // namespace stet::review
