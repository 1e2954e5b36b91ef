#include "jobs/landing/refresh.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/diff.h"
#include "core/text/lines.h"
#include "jobs/landing/marking.h"
#include "jobs/landing/propose.h"

namespace stet::landing {
namespace {

/// What a Proposal does, wherever it does it: the words that it removes and adds.
std::vector<std::string> words_changed_by(const Proposal& proposal) {
  std::vector<std::string> words;
  for (const Change& change : proposal.changes) {
    const Snapshot& base = proposal.bases[change.file];
    for (const auto& [span, text] : change.splices.splices()) {
      for (const ChangeSet diff = diff_words(span.in(base.text), text); const Splice& word : diff.splices()) {
        words.push_back(fmt::format("{}\n-{}\n+{}", base.name, word.span.in(span.in(base.text)), word.text));
      }
    }
  }
  std::ranges::sort(words);
  return words;
}

class Refresher {
 public:
  Refresher(const Services& services, const Proposal& proposal, const Accepted& accepted,
            const std::vector<Snapshot>& current)
      : services_(services), old_(proposal), accepted_(accepted), current_(current) {
    for (std::size_t i = 0; i < current.size(); ++i) typing_.push_back(diff_lines(old_.bases[i].text, current[i].text));
  }

  Result<Refreshed> run() {
    Refreshed moved{.proposal = old_, .accepted = accepted_};
    moved.proposal.bases = current_;
    moved.proposal.intent = moved_intent();
    std::optional<std::size_t> clash;
    for (std::size_t i = 0; i < old_.changes.size(); ++i) {
      Change& change = moved.proposal.changes[i];
      if (move(change)) continue;
      if (accepted_.contains(i)) clash = i;
      change = {.file = change.file, .held_back = true, .reason = "the text there has changed since"};
    }
    if (clash) {
      if (auto again = resolved_again(moved.proposal.intent)) return std::move(*again);
      moved.proposal.refusals.push_back(refusal_of(old_.changes[*clash]));
    } else {
      moved.differs = hold_newly_locked(moved);
      moved.proposal.refusals = check_accepted(services_, moved.proposal, moved.accepted);
    }
    moved.differs |= moved.proposal.refused();
    return moved;
  }

 private:
  [[nodiscard]] Intent moved_intent() const {
    Intent intent = old_.intent;
    for (fence::Mark& mark : intent.marks) {
      const auto base = std::ranges::find(old_.bases, mark.file, &Snapshot::name);
      if (base == old_.bases.end()) continue;
      const ChangeSet& typing = typing_[base - old_.bases.begin()];
      mark.span = typing.map(mark.span);
      if (typing.alters(mark.comment))
        mark.source = fence::MarkSource::User;  // Its comment is no longer ours to remove.
      mark.comment = mark.source == fence::MarkSource::Typed ? typing.map(mark.comment) : Span{};
    }
    return intent;
  }

  /// False if the typing touched the lines that it changes.
  bool move(Change& change) const {
    const Snapshot& before = old_.bases[change.file];
    const Snapshot& now = current_[change.file];
    if (before.exists != now.exists) return false;
    if (change.kind == Change::Kind::Delete) return before.text == now.text;
    const auto rebased = change.splices.rebase(typing_[change.file]);
    if (!rebased) return false;
    for (std::size_t i = 0; i < rebased->splices().size(); ++i) {
      // At the end of a text without a final line break, the two sides could run into one line.
      const auto starts_line = [](std::string_view text, std::size_t at) { return line_around(text, at).begin == at; };
      if (starts_line(before.text, change.splices.splices()[i].span.begin) !=
          starts_line(now.text, rebased->splices()[i].span.begin)) {
        return false;
      }
    }
    change.splices = *rebased;
    return true;
  }

  /// The user may have typed a KEEP AS-IS meanwhile.
  static bool hold_newly_locked(Refreshed& moved) {
    bool any = false;
    for (std::size_t file = 0; file < moved.proposal.bases.size(); ++file) {
      for (const fence::Mark& lock : standing_locks(moved.proposal.intent, moved.proposal.bases[file])) {
        for (std::size_t i = 0; i < moved.proposal.changes.size(); ++i) {
          Change& change = moved.proposal.changes[i];
          if (change.file != file || change.held_back || !change.splices.alters(lock.span)) continue;
          change.held_back = true;
          change.reason = "it is now marked KEEP AS-IS";
          any |= moved.accepted.erase(i) > 0;
        }
      }
    }
    return any;
  }

  /// The reply may still fit, as when its target was moved. That counts only if it changes the same words as before,
  /// which a whole-file reply that undid the typing would not, and lands on the same text, which a twin is not.
  [[nodiscard]] std::optional<Refreshed> resolved_again(const Intent& intent) const {
    if (intent.reply.empty() && intent.edits.empty()) return std::nullopt;
    auto again = propose(services_, intent, snapshot_reader(current_));
    if (!again || again->refused() || words_changed_by(*again) != words_changed_by(old_)) return std::nullopt;
    for (const Change& change : again->changes) {
      const auto file = static_cast<std::size_t>(
          std::ranges::find(current_, again->bases[change.file].name, &Snapshot::name) - current_.begin());
      const auto is_known = [&](const Splice& splice) { return was_typed_or_meant(file, splice.span); };
      if (change.kind != Change::Kind::Text || !std::ranges::all_of(change.splices.splices(), is_known)) {
        return std::nullopt;
      }
    }
    Accepted allowed = again->allowed();
    return Refreshed{std::move(*again), std::move(allowed), true};
  }

  [[nodiscard]] bool was_typed_or_meant(std::size_t file, Span span) const {
    const ChangeSet& typing = typing_[file];
    for (std::size_t i = 0; i < typing.splices().size(); ++i) {
      if (span.empty() ? typing.span_after(i).touches(span) : typing.span_after(i).overlaps(span)) return true;
    }
    return std::ranges::any_of(old_.changes, [&](const Change& change) {
      return change.file == file && std::ranges::any_of(change.splices.splices(), [&](const Splice& splice) {
               return typing.map(splice.span).contains(span);
             });
    });
  }

  [[nodiscard]] patch::Refusal refusal_of(const Change& change) const {
    const Snapshot& now = current_[change.file];
    std::string what = now.exists ? "was created" : "was deleted";
    if (now.exists == old_.bases[change.file].exists) {
      const std::size_t at =
          change.splices.empty() ? 0 : typing_[change.file].map(change.splices.splices().front().span).begin;
      what = fmt::format("was edited near line {}", LineIndex(now.text).line_of(at));
    }
    return {0, now.name, patch::RefusalCode::Stale, fmt::format("the file {} after this change was made for it", what),
            "That edit stands. Read the file again, and make the change on what it holds now."};
  }

  const Services& services_;
  const Proposal& old_;
  const Accepted& accepted_;
  const std::vector<Snapshot>& current_;
  std::vector<ChangeSet> typing_;
};

}  // namespace

Result<Refreshed> refresh(const Services& services, const Proposal& proposal, const Accepted& accepted,
                          const std::vector<Snapshot>& current) {
  return Refresher(services, proposal, accepted, current).run();
}

}  // namespace stet::landing
