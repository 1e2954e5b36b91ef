#include "jobs/edit/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet::edit {
namespace {

/// A word that is deleted takes a space with it, and a paragraph its blank line.
Span with_blanks_around(std::string_view text, Span selection) {
  return {trim_end(text.substr(0, selection.begin)).size(),
          text.size() - trim_start(text.substr(selection.end)).size()};
}

/// Whatever the splice covers outside `open`, it must put back.
bool alters_only(Span open, const Splice& splice, std::string_view text) {
  if (!splice.span.touches(open)) return false;
  const std::string_view head = Span{std::min(splice.span.begin, open.begin), open.begin}.in(text);
  const std::string_view tail = Span{open.end, std::max(splice.span.end, open.end)}.in(text);
  return splice.text.size() >= head.size() + tail.size() && splice.text.starts_with(head) &&
         splice.text.ends_with(tail);
}

/// How many more times each word occurs after a change than before.
class WordGains {
 public:
  void add(std::string_view removed, std::string_view added) {
    tally(removed, -1);
    tally(added, 1);
  }
  [[nodiscard]] bool trades_with(const WordGains& other) const {
    return std::ranges::any_of(gains_, [&](const auto& word) {
      return other.gains_.contains(word.first) && word.second * other.gains_.at(word.first) < 0;
    });
  }

 private:
  void tally(std::string_view text, long sign) {
    for (const std::string_view word : split_words(text)) {
      if (is_word_character(code_point_at(word, 0).value)) gains_[std::string(word)] += sign;
    }
  }

  std::map<std::string, long> gains_;
};

std::optional<ChangeSet> part_in_selection(const ChangeSet& changes, std::string_view text, Span selection) {
  if (changes.splices().size() != 1) return std::nullopt;
  const auto& [span, lines_after] = changes.splices().front();
  const Span open = with_blanks_around(text, selection);
  ChangeSet inside;
  WordGains gained_inside;
  WordGains gained_outside;
  for (const ChangeSet phrases = diff_phrases(span.in(text), lines_after); const Splice& phrase : phrases.splices()) {
    const Span place{span.begin + phrase.span.begin, span.begin + phrase.span.end};
    if (alters_only(open, {place, phrase.text}, text)) {
      inside.append(phrase);
      gained_inside.add(place.in(text), phrase.text);
    } else if (place.overlaps(selection)) {
      return std::nullopt;
    } else {
      gained_outside.add(place.in(text), phrase.text);
    }
  }
  // Half of a move would lose the words, or double them.
  if (inside.empty() || gained_inside.trades_with(gained_outside)) return std::nullopt;
  return ChangeSet(Splice{span, inside.apply(span.in(text))});
}

}  // namespace

void open_selection(Request& request, Span selection) {
  const std::string_view text = request.files.front().text;
  const LineRange lines = LineIndex(text).lines_of(selection);
  request.selection = selection;
  request.only = {fmt::format("{}-{}", lines.first, lines.last)};
  if (trim(whole_lines(text, selection).in(text)) == trim(selection.in(text))) return;
  request.history.push_back(
      {true, fmt::format("I have selected these words, and only they may change: {}", selection.in(text))});
}

bool stays_in_selection(const ChangeSet& changes, std::string_view text, Span selection) {
  const Span open = with_blanks_around(text, selection);
  return std::ranges::all_of(changes.splices(), [&](const Splice& splice) { return alters_only(open, splice, text); });
}

void confine_to_selection(landing::Proposal& proposal, const Request& request) {
  if (!request.selection) return;
  for (landing::Change& change : proposal.changes) {
    if (change.reason == landing::kOutsideTheFence) change.reason = "it is outside the selection";
    const Snapshot& base = proposal.bases[change.file];
    if (change.held_back || base.name != request.files.front().name) continue;
    if (stays_in_selection(change.splices, base.text, *request.selection)) continue;
    // What is left has not passed the syntax check or the gate.
    proposal.locks_revision.reset();
    if (auto part = part_in_selection(change.splices, base.text, *request.selection)) {
      change.splices = *std::move(part);
      proposal.notices.emplace_back("the model also changed words outside the selection, and that was left out");
    } else {
      change.held_back = true;
      change.reason = "it changes words outside the selection";
    }
  }
}

}  // namespace stet::edit
