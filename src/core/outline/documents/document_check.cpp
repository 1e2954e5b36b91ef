#include "core/outline/documents/document_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/outline/problem_at.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

using Findings = std::vector<Soundness::Finding>;

/// Faults are counted by their message, since an old one may move. Of a kind that has grown, one at a new place is
/// named.
const Soundness::Finding* added_fault(const Findings& then, const Findings& now, const ChangeSet& change) {
  std::unordered_map<std::string_view, std::ptrdiff_t> growth;
  std::set<std::size_t> old_places;
  for (const auto& fault : now) ++growth[fault.text];
  for (const auto& fault : then) {
    --growth[fault.text];
    old_places.insert(change.map(fault.span.begin, Side::After));
  }
  const Soundness::Finding* added = nullptr;
  for (const auto& fault : now) {
    if (growth[fault.text] <= 0) continue;
    if (!old_places.contains(fault.span.begin)) return &fault;
    added = &fault;
  }
  return added;
}

const Soundness::Finding* stranded_reference(const Soundness& then, const Soundness& now) {
  std::unordered_set<std::string_view> dropped;
  for (const auto& label : then.labels) dropped.insert(label.text);
  for (const auto& label : now.labels) dropped.erase(label.text);
  const auto found = std::ranges::find_if(now.references, [&](const auto& use) { return dropped.contains(use.text); });
  return found == now.references.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Problem> check_soundness(const DocumentFormat& format, std::string_view before, const ChangeSet& change) {
  if (format.soundness == nullptr || change.empty()) return std::nullopt;
  const std::string after = change.apply(before);
  const Soundness now = format.soundness(after);
  if (now.faults.empty() && now.references.empty()) return std::nullopt;
  const Soundness then = format.soundness(before);
  const auto problem = [&](Span span, std::string message) {
    const LineIndex index(after);
    return problem_at(ProblemKind::SyntaxError, std::move(message), after, index, index.line_of(span.begin));
  };
  if (const auto* fault = added_fault(then.faults, now.faults, change)) return problem(fault->span, fault->text);
  if (const auto* use = stranded_reference(then, now)) {
    return problem(use->span, fmt::format("the label \"{}\" is gone, but is still referred to", use->text));
  }
  return std::nullopt;
}

}  // namespace stet::outline
