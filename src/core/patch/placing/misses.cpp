#include "core/patch/placing/misses.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/fold.h"

namespace stet::patch {
namespace {

constexpr std::size_t kMostFitsShown = 8;
constexpr std::size_t kMostFitsListed = 100;
constexpr std::size_t kLongestLineShown = 160;

/// The two lines from a little before where they part, with the words that differ.
std::string first_difference(std::string_view quoted, std::string_view real, std::size_t line) {
  quoted = trim(quoted);
  real = trim(real);
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(quoted, real).in1 - quoted.begin());
  std::size_t from = shared > kLongestLineShown / 2 ? shared - kLongestLineShown / 4 : 0;
  while (from > 0 && is_continuation_byte(real[from])) --from;
  std::size_t word = shared;
  while (word > 0 && (is_alnum(real[word - 1]) || !is_ascii(real[word - 1]))) --word;
  const std::string_view cut = from > 0 ? "…" : "";
  const std::string lead = visible(real.substr(from, word - std::min(word, from)));
  const auto width =
      std::ranges::count_if(lead, [](char c) { return !is_continuation_byte(c); }) - 1 + (from > 0 ? 1 : 0);
  return fmt::format("the first difference is at line {}\n  the edit has {}{}\n  the file has {}{}\n{:{}}^", line, cut,
                     visible(quoted.substr(from)), cut, visible(real.substr(from)), "", 15 + width);
}

Span with_lines_around(std::string_view text, Span span) {
  for (int lines = 0; lines < 2; ++lines) {
    span = whole_lines(text, span);
    span = {span.begin - (span.begin > 0 ? 1 : 0), std::min(text.size(), span.end + 1)};
  }
  return whole_lines(text, span);
}

}  // namespace

std::string visible(std::string_view text) {
  const std::string part = shortened(text, kLongestLineShown);
  std::string shown = "`";
  for (std::size_t at = 0; at < part.size();) {
    const auto [value, size] = code_point_at(part, at);
    std::string folded;
    append_folded(folded, value);
    if (value == '\t') {
      shown += "<TAB>";
    } else if (value != ' ' && (value < ' ' || value == 0x7F || is_blank(folded))) {
      shown += fmt::format("<U+{:04X}>", static_cast<unsigned>(value));
    } else {
      shown.append(part, at, size);
    }
    at += size;
  }
  return shown + "`";
}

std::unexpected<Refusal> refused(RefusalCode code, std::string message, std::string hint) {
  return std::unexpected(Refusal{0, {}, code, std::move(message), std::move(hint), {}});
}

std::unexpected<Refusal> refused_at(Draft& draft, Span place, RefusalCode code, std::string message, std::string hint) {
  return std::unexpected(Refusal{0, {}, code, std::move(message), std::move(hint), {draft.candidate(place)}});
}

std::unexpected<Refusal> no_match(Draft& draft, std::span<const anchor::WantedLine> wanted) {
  const std::string_view edited = draft.is_edited() ? ", as the earlier edits left it" : "";
  const auto miss = anchor::nearest_miss(draft.text(), wanted);
  if (!miss) {
    const auto first =
        std::ranges::find_if(wanted, [](const anchor::WantedLine& line) { return !is_blank(line.text); });
    return refused(RefusalCode::NoMatch,
                   fmt::format("nothing like the old text{} is in the file{}",
                               first == wanted.end() ? "" : " that starts " + visible(trim(first->text)), edited),
                   "Check the file's name, read the file again, and quote the lines as they are.");
  }
  std::string message = fmt::format("the old text is not in the file{}", edited);
  if (miss->wanted_index < wanted.size() && miss->line.empty()) {
    message += fmt::format("; the file ends before {}", visible(trim(wanted[miss->wanted_index].text)));
  } else if (miss->wanted_index < wanted.size()) {
    message += "; " + first_difference(wanted[miss->wanted_index].text, miss->line.in(draft.text()),
                                       draft.candidate(miss->line).lines.first);
  }
  return refused_at(draft, miss->span, RefusalCode::NoMatch, std::move(message),
                    "These are the nearest lines. If they are the place, quote them as they are, without the numbers.");
}

std::unexpected<Refusal> ambiguous(Draft& draft, std::span<const Span> fits, std::string_view also) {
  Refusal refusal{.code = RefusalCode::Ambiguous};
  std::vector<std::string> lines;
  for (const Span fit : fits.first(std::min(fits.size(), kMostFitsListed))) {
    Candidate candidate = draft.candidate(fit);
    lines.push_back(std::to_string(candidate.lines.first));
    if (refusal.candidates.size() == kMostFitsShown) continue;
    const Span around = with_lines_around(draft.text(), fit);
    const Span whole = whole_lines(draft.text(), fit);
    candidate.above = shortened(Span{around.begin, whole.begin}.in(draft.text()), 4 * kLongestLineShown);
    candidate.below = shortened(Span{whole.end, around.end}.in(draft.text()), 4 * kLongestLineShown);
    refusal.candidates.push_back(std::move(candidate));
  }
  refusal.message =
      fmt::format("the text fits {}{} places, at lines {}{}", fits.size() > kMostFitsListed ? "at least " : "",
                  fits.size(), join(lines, ", "), fits.size() > lines.size() ? " and more" : "");
  refusal.hint = fmt::format("Quote more of the lines around the one that you mean{}.", also);
  return std::unexpected(std::move(refusal));
}

std::unexpected<Refusal> already_applied(Draft& draft, Span place) {
  return refused_at(draft, place, RefusalCode::AlreadyApplied,
                    fmt::format("the new text is already there, at line {}", draft.candidate(place).lines.first),
                    "Leave this edit out. To repeat those lines on purpose, quote them too.");
}

std::unexpected<Refusal> holds_elision(std::string_view line) {
  return refused(RefusalCode::Elision, fmt::format("the new text has {} in place of real lines", visible(trim(line))),
                 "Write those lines out, or make smaller edits that leave them unquoted.");
}

}  // namespace stet::patch
