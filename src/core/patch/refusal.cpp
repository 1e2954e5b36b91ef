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

/// Whether the trouble lies with the file and not with the reply, so that its hint suits anyone.
bool is_about_the_file(RefusalCode code) {
  using enum RefusalCode;
  return code == TooLarge || code == Encoding || code == Symlink || code == Stale;
}

std::string_view last_words(const std::vector<Refusal>& refusals, Audience audience) {
  if (audience == Audience::Author) return " Send the whole reply again, with every edit.";
  if (std::ranges::all_of(refusals, is_about_the_file, &Refusal::code)) return "";
  return audience == Audience::Carrier ? " Correct the reply, or show this to the model that wrote it."
                                       : " Try again, or make this change by hand.";
}

}  // namespace

bool is_about_placing(RefusalCode code) {
  using enum RefusalCode;
  return code == NoMatch || code == Ambiguous || code == NoContext || code == NoAnchor || code == Fragment ||
         code == Elision || code == Indentation || code == NoSection;
}

std::string way_out(const Refusal& refusal, Audience audience) {
  if (audience == Audience::Author || is_about_the_file(refusal.code) || refusal.hint.empty()) return refusal.hint;
  if (audience == Audience::Requester) return {};
  const bool names_a_flag = refusal.hint.contains(" --") || refusal.hint.contains("`--");
  return names_a_flag ? refusal.hint : "For the model: " + refusal.hint;
}

std::string describe(const Refusal& refusal) {
  std::string text = fmt::format("{} ({}): {}\n", subject_of_refusal(refusal), name_of(refusal.code), refusal.message);
  for (const Candidate& candidate : refusal.candidates) {
    text += (&candidate == refusal.candidates.data() ? "" : "\n") + numbered_candidate(candidate);
  }
  for (const Reading& reading : refusal.readings) {
    text += fmt::format("\nReading {}:\n{}", reading.number, reading.diff.empty() ? "no change\n" : reading.diff);
  }
  return text;
}

std::string explain(const std::vector<Refusal>& refusals, Audience audience) {
  std::string text;
  for (const Refusal& refusal : refusals) {
    text += describe(refusal);
    const std::string advice = way_out(refusal, audience);
    text += advice.empty() ? "\n" : advice + "\n\n";
  }
  return fmt::format("{}Nothing was written.{}\n", text, last_words(refusals, audience));
}

}  // namespace stet::patch
