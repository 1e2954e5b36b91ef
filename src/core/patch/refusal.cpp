#include "core/patch/refusal.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

std::string subject_of_refusal(const Refusal& refusal) {
  if (refusal.index == 0) return refusal.file.empty() ? "The reply" : refusal.file;
  return fmt::format("Edit {}{}{}", refusal.index, refusal.file.empty() ? "" : " to ", refusal.file);
}

std::string numbered_candidate(const Candidate& candidate) {
  if (candidate.text.empty()) return fmt::format("{:>7} |\n", candidate.lines.first);
  std::string shown;
  std::size_t number = candidate.lines.first - std::min(candidate.lines.first - 1, split_lines(candidate.above).size());
  for (const std::string* part : {&candidate.above, &candidate.text, &candidate.below}) {
    for (const std::string_view line : split_lines(*part)) {
      shown += fmt::format("{:>7} | {}\n", number++, without_ending(line));
    }
  }
  return shown;
}

}  // namespace

std::string explain(const std::vector<Refusal>& refusals) {
  std::string text;
  for (const Refusal& refusal : refusals) {
    text += fmt::format("{} ({}): {}\n", subject_of_refusal(refusal), name_of(refusal.code), refusal.message);
    for (const Candidate& candidate : refusal.candidates) {
      text += (&candidate == refusal.candidates.data() ? "" : "\n") + numbered_candidate(candidate);
    }
    text += refusal.hint.empty() ? "\n" : refusal.hint + "\n\n";
  }
  return text + "Nothing was written. Send the whole reply again, with every edit.\n";
}

}  // namespace stet::patch
