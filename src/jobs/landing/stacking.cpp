#include "jobs/landing/stacking.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/fence/follower.h"
#include "core/text/diff.h"
#include "jobs/landing/propose.h"
#include "jobs/landing/refresh.h"

namespace stet::landing {
namespace {

bool closes(const fence::Mark& mark) { return mark.directive == fence::Directive::Keep; }

/// A model's marks close only what that model was not shown.
bool closes_for_one_reply(const fence::Mark& mark) { return closes(mark) && mark.source == fence::MarkSource::Model; }

Result<Snapshot> as_written(const FileOutcome& outcome) {
  if (!outcome.after.exists || !outcome.before->storage.bytes) return outcome.after;
  return snapshot_of(outcome.after.name, STET_TRY(bytes_after(*outcome.before, outcome.changes)),
                     outcome.before->storage.encoding);
}

Result<patch::Resolution> joined(const Proposal& earlier, const Accepted& accepted, const Proposal& later) {
  std::vector<FileOutcome> files = outcomes_of(earlier, accepted);
  for (FileOutcome& file : files) file.after = STET_TRY(as_written(file));
  for (FileOutcome& next : outcomes_of(later, later.allowed())) {
    const Snapshot& seen = *next.before;
    const auto file = std::ranges::find_if(
        files, [&](const FileOutcome& one) { return one.after.name == seen.name || one.before->name == seen.name; });
    if (file == files.end()) {
      files.push_back(std::move(next));
    } else if (file->after.exists && file->after.name == seen.name && file->after.text == seen.text) {
      file->after = std::move(next.after);
    } else {
      return fail(ErrorKind::Stale, fmt::format("the follow-up was not made on {} as it was proposed", seen.name),
                  "Write or drop the proposal, and ask again.");
    }
  }
  patch::Resolution resolution{
      .edit_count = earlier.edit_count + later.edit_count, .notices = later.notices, .explanation = later.explanation};
  for (const auto& [before, after, changes] : files) {
    if (!before->exists && !after.exists) continue;
    patch::ResolvedFile file{.base = *before, .deleted = !after.exists, .edits = {1}};
    if (after.exists) file.changes = diff_lines(before->text, after.text);
    if (after.name != before->name) (before->exists ? file.new_name : file.base.name) = after.name;
    resolution.files.push_back(std::move(file));
  }
  return resolution;
}

/// Adds a change that was made on `seen`, unless it meets one that is there.
bool add_held_back(Proposal& stacked, Change change, const Snapshot& seen) {
  auto base = std::ranges::find(stacked.bases, seen.name, &Snapshot::name);
  if (base == stacked.bases.end()) base = stacked.bases.insert(base, seen);
  change.file = static_cast<std::size_t>(base - stacked.bases.begin());
  change.tie = 0;
  const auto moved = change.splices.rebase(diff_lines(seen.text, base->text));
  const auto is_in_the_way = [&](const Change& other) {
    return other.file == change.file &&
           (other.kind != Change::Kind::Text || change.kind != Change::Kind::Text || !moved->rebase(other.splices));
  };
  if (!moved || std::ranges::any_of(stacked.changes, is_in_the_way)) return false;
  change.splices = *moved;
  stacked.changes.push_back(std::move(change));
  return true;
}

/// Moves the marks of one file past what was written, and opens that too.
void open_written(std::vector<fence::Mark>& marks, const FileOutcome& file) {
  for (fence::Mark& mark : marks) {
    if (mark.file != file.before->name) continue;
    mark.file = file.after.name;
    mark.span = file.changes.map(mark.span);
    mark.comment = closes(mark) ? file.changes.map(mark.comment) : Span();
  }
  if (std::ranges::all_of(marks, closes)) return;
  // A model's mark never widens a fence that the user drew.
  const bool by_hand = std::ranges::any_of(
      marks, [](const fence::Mark& mark) { return !closes(mark) && mark.source != fence::MarkSource::Model; });
  for (std::size_t i = 0; i < file.changes.splices().size(); ++i) {
    const Span written = file.changes.span_after(i);
    const auto has_it = [&](const fence::Mark& mark) {
      return mark.directive == fence::Directive::Modify && mark.file == file.after.name && mark.span.contains(written);
    };
    if (std::ranges::any_of(marks, has_it)) continue;
    marks.push_back({written.empty() ? fence::Directive::Add : fence::Directive::Modify,
                     by_hand ? fence::MarkSource::User : fence::MarkSource::Model, file.after.name, written,
                     "what was written"});
  }
}

}  // namespace

Result<std::vector<Snapshot>> draft_of(const Proposal& proposal, const Accepted& accepted) {
  std::vector<Snapshot> draft;
  for (const FileOutcome& outcome : outcomes_of(proposal, accepted)) {
    if (outcome.after.exists) draft.push_back(STET_TRY(as_written(outcome)));
  }
  return draft;
}

Result<Proposal> stack(const Services& services, const Proposal& earlier, const Accepted& accepted,
                       const Proposal& later) {
  // Each has passed a fence of its own. What stays closed is checked once more, on the two together.
  Intent intent{.keep_anywhere = earlier.intent.keep_anywhere, .marks = earlier.intent.marks};
  std::erase_if(intent.marks, [](const fence::Mark& mark) { return !closes(mark) || closes_for_one_reply(mark); });
  Proposal stacked =
      STET_TRY(propose_resolved(services, std::move(intent), STET_TRY(joined(earlier, accepted, later))));
  std::size_t lost = 0;
  for (const auto& [proposal, taken] : {std::pair(&later, Accepted()), std::pair(&earlier, accepted)}) {
    for (const std::size_t index : proposal->held_back(taken)) {
      const Change& change = proposal->changes[index];
      lost += add_held_back(stacked, change, proposal->bases[change.file]) ? 0 : 1;
    }
  }
  if (lost > 0) {
    stacked.notices.push_back(fmt::format("dropped, as outside the fence and in the way: {}", counted(lost, "change")));
  }
  return stacked;
}

std::vector<fence::Mark> marks_after(const Proposal& proposal, const Accepted& accepted,
                                     const std::vector<Snapshot>& now) {
  std::vector<fence::Mark> marks = proposal.intent.marks;
  std::erase_if(marks, closes_for_one_reply);
  for (fence::Mark& mark : marks) {
    // A directive has been carried out, and its block stays open.
    if (!closes(mark) && mark.source == fence::MarkSource::Typed) mark.source = fence::MarkSource::User;
  }
  std::vector<Snapshot> left = proposal.bases;
  for (const FileOutcome& outcome : outcomes_of(proposal, accepted)) {
    open_written(marks, outcome);
    left[outcome.before - proposal.bases.data()] = outcome.after;
  }
  for (const Snapshot& file : now) {
    const auto before = std::ranges::find(left, file.name, &Snapshot::name);
    if (before == left.end() || before->text == file.text) continue;
    fence::Follower follower(file.name, before->text, file.text);
    move_marks(marks, file.name, follower);
  }
  return marks;
}

}  // namespace stet::landing
