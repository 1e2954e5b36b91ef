#include "jobs/review/merge/trace.h"

#include <algorithm>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "jobs/review/merge/similarity.h"

namespace stet::review {
namespace {

constexpr std::size_t kIdDigits = 8;
constexpr std::size_t kMostTracedLines = 12;

std::vector<std::string> line_hashes_of(const Finding& finding) {
  std::vector<std::string> hashes;
  if (!finding.placed()) return hashes;
  // Redacted lines look alike, yet a new key in the place of a harmless one must be reported again.
  const auto secret =
      std::ranges::find_if(finding.sources, [](const Source& source) { return source.id.starts_with("secret-"); });
  const std::string salt = secret == finding.sources.end() ? "" : secret->id;
  const std::string lines = finding.own_lines();
  for (const std::string_view line : split(lines, '\n')) {
    if (trim(line).size() > 3 && hashes.size() < kMostTracedLines) {
      hashes.push_back(hash_hex(salt + std::string(trim(line)), kIdDigits));
    }
  }
  if (hashes.empty()) hashes.push_back(hash_hex(trim(lines), kIdDigits));
  return hashes;
}

}  // namespace

Trace trace_of(const Finding& finding) {
  Trace trace{finding.id, finding.file, finding.category, shortened(finding.description, 400), line_hashes_of(finding)};
  for (const Source& source : finding.sources) trace.finders.insert({source.provider, source.category});
  return trace;
}

bool is_same_finding(const Trace& earlier, const Finding& finding) {
  if (earlier.file != finding.file) return false;
  const auto hashes = line_hashes_of(finding);
  const bool both_placed = !hashes.empty() && !earlier.line_hashes.empty();
  if (both_placed && std::ranges::find_first_of(hashes, earlier.line_hashes) == hashes.end()) return false;
  // The more that place and kind agree, the less the words need to.
  const double threshold = !both_placed                                                            ? 0.8
                           : hashes == earlier.line_hashes && finding.category == earlier.category ? 0.65
                                                                                                   : 0.7;
  return std::ranges::any_of(finding.sources, [&](const Source& source) {
    const std::string text = shortened(source.description, 400);
    return text == earlier.description ||
           Likeness({earlier.description, text}).between(0, 1) >= likeness_for_threshold(threshold);
  });
}

void name_findings(std::vector<Finding>& findings, const std::vector<Trace>& judged) {
  std::set<std::string> taken;
  for (Finding& finding : findings) {
    const auto is_free = [&](const std::string& id) {
      return !taken.contains(id) && std::ranges::none_of(judged, [&](const Trace& trace) {
        return trace.id == id && !is_same_finding(trace, finding);
      });
    };
    finding.id = hash_hex(finding.file + '\n' + finding.category + '\n' +
                              (finding.placed() ? join(line_hashes_of(finding), " ") : finding.description),
                          kIdDigits);
    while (!is_free(finding.id)) finding.id = hash_hex(finding.id + finding.description, kIdDigits);
    taken.insert(finding.id);
  }
}

}  // namespace stet::review
