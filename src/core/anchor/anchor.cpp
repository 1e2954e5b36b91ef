#include "core/anchor/anchor.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"

namespace stet::anchor {
namespace {

/// "line 3", "lines 3, 9 and 12".
std::string lines_named(const std::vector<Candidate>& candidates) {
  std::vector<std::string> lines;
  for (const Candidate& candidate : candidates) {
    std::string line = std::to_string(candidate.lines.first);
    if (lines.empty() || lines.back() != line) lines.push_back(std::move(line));
  }
  if (lines.size() < 2) return "line " + join(lines, "");
  if (candidates.size() == kMostCandidates) return "lines " + join(lines, ", ") + ", and perhaps more";
  const std::string last = lines.back();
  lines.pop_back();
  return "lines " + join(lines, ", ") + " and " + last;
}

}  // namespace

std::string explain(const Location& location) {
  const std::string lines = lines_named(location.candidates);
  switch (location.reason) {
    case Reason::None:
      return location.writable() ? "" : "the text differs from the quote";
    case Reason::EmptyQuote:
      return "the quote is empty";
    case Reason::NotFound:
      return "the quote is not in the text" + (location.candidates.empty() ? "" : "; the nearest is on " + lines);
    case Reason::SeveralPlaces:
      return "the quote fits several places, on " + lines;
    case Reason::ContextDiffers:
      return "the quote is not where its context says; there is text like it on " + lines;
    case Reason::NumberDiffers:
      return "a number in the quote differs from the text on " + lines;
    case Reason::NegationDiffers:
      return "a negation or an opposite word sets the quote apart from the text on " + lines;
  }
  std::unreachable();
}

std::optional<Span> carry(Span span, const ChangeSet& change) {
  std::size_t removed = 0;
  const auto& splices = change.splices();
  auto splice = std::ranges::upper_bound(splices, span.begin, {}, [](const Splice& s) { return s.span.end; });
  for (; splice != splices.end() && splice->span.begin < span.end; ++splice) {
    removed += std::min(splice->span.end, span.end) - std::max(splice->span.begin, span.begin);
  }
  if (!span.empty() && removed == span.size()) return std::nullopt;
  return change.map(span);
}

}  // namespace stet::anchor
