#include "jobs/review/merge/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "jobs/review/merge/similarity.h"

namespace stet::review {
namespace {

constexpr std::size_t kIdDigits = 8;
constexpr std::size_t kMostTracedLines = 12;
constexpr std::size_t kMostWordings = 3;
constexpr std::size_t kWordingBytes = 400;
/// More than joining asks for: a joined finding is still shown, and one that passes for an earlier one is not.
constexpr double kRepeated = 0.35;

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

bool says_the_same(const Trace& earlier, const Source& source, const std::string& code, bool on_same_lines) {
  const bool is_worse = source.severity > earlier.severity.value_or(source.severity);
  const bool same_kind = std::ranges::count(earlier.finders, source.category, &Finder::category) > 0;
  const std::string text = shortened(source.description, kWordingBytes);
  const auto is_alike = [&](const std::string& wording) {
    if (text == wording) return true;
    return !is_worse && !name_different_things(wording, text, code) &&
           Likeness({{wording, code}, {text, code}}).between(0, 1) >= (same_kind && on_same_lines ? kRepeated : kSure);
  };
  return is_alike(earlier.description) || std::ranges::any_of(earlier.wordings, is_alike);
}

/// The hash of `key`, or if that is taken, another.
std::string take_id(const std::string& key, const std::string& description, std::set<std::string>& taken) {
  std::string id = hash_hex(key, kIdDigits);
  while (!taken.insert(id).second) id = hash_hex(id + description, kIdDigits);
  return id;
}

std::string place_key(const Finding& finding) {
  return finding.file + '\n' + finding.category + '\n' +
         (finding.placed() ? join(line_hashes_of(finding), " ") : finding.description);
}

}  // namespace

Trace trace_of(const Finding& finding) {
  Trace trace{.id = finding.id,
              .file = finding.file,
              .category = finding.category,
              .description = shortened(finding.description, kWordingBytes),
              .line_hashes = line_hashes_of(finding),
              .severity = finding.severity,
              .block = finding.block};
  for (const Source& source : finding.sources) {
    trace.finders.insert({provider_of_reviewer(source.provider), source.category});
    if (source.description != finding.description && trace.wordings.size() < kMostWordings) {
      trace.wordings.push_back(shortened(source.description, kWordingBytes));
    }
  }
  return trace;
}

bool is_same_finding(const Trace& earlier, const Finding& finding) {
  if (!finding.id.empty() && earlier.id == finding.id) return true;
  const bool in_other_block = !earlier.block.empty() && !finding.block.empty() && earlier.block != finding.block;
  if (earlier.file != finding.file || in_other_block) return false;
  const auto hashes = line_hashes_of(finding);
  const bool both_placed = !hashes.empty() && !earlier.line_hashes.empty();
  if (both_placed && std::ranges::find_first_of(hashes, earlier.line_hashes) == hashes.end()) return false;
  return std::ranges::all_of(finding.sources, [&](const Source& source) {
    return says_the_same(earlier, source, finding.own_lines(), both_placed);
  });
}

void name_findings(std::vector<Finding>& findings) {
  std::set<std::string> taken;
  for (Finding& finding : findings) {
    const std::string code = finding.has_twins ? finding.prefix + finding.quote + finding.suffix : finding.own_lines();
    const std::string key =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}", place_key(finding), finding.block, name_of(finding.severity),
                    finding.description, code, finding.replacement ? "+" + finding.fixed_lines() : "");
    finding.id = take_id(key, finding.description, taken);
  }
}

std::vector<std::string> fingerprints_of(const std::vector<const Finding*>& findings) {
  std::set<std::string> taken;
  std::vector<std::string> fingerprints;
  fingerprints.reserve(findings.size());
  for (const Finding* finding : findings) {
    fingerprints.push_back(take_id(place_key(*finding), finding->description, taken));
  }
  return fingerprints;
}

}  // namespace stet::review
