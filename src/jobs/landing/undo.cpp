#include "jobs/landing/undo.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "infra/workspace/journal.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/commit.h"
#include "jobs/landing/diffs.h"
#include "jobs/landing/file_states.h"
#include "jobs/landing/later_needs.h"
#include "jobs/landing/outside.h"
#include "jobs/landing/propose.h"
#include "jobs/landing/reversal.h"

namespace stet::landing {
namespace {

using workspace::JournalEntry;

std::string name_in(const Services& services, const fs::path& path) {
  // The file itself may be a link.
  return (fs::path(services.workspace.name_of_typed(path.parent_path().native())) / path.filename()).lexically_normal();
}

HistoryEntry history_entry(const Services& services, const JournalEntry& entry) {
  HistoryEntry shown{entry.change_id, entry.time_ms, entry.summary, {}, entry.undone};
  for (const fs::path& path : entry.paths) shown.files.push_back(name_in(services, path));
  return shown;
}

std::unexpected<Error> no_such_change(std::string_view id) {
  return fail(ErrorKind::NotFound, fmt::format("this workspace has no change {}", id.empty() ? "yet" : id),
              "`stet log` lists this workspace's changes.");
}

Result<JournalEntry> entry_to_reverse(const std::vector<JournalEntry>& entries, std::string_view id, bool undone) {
  const std::string_view verb = undone ? "redo" : "undo";
  // Going back turn by turn must not bring back what an agent did to locked text.
  const auto is_next = [&](const JournalEntry& entry) {
    return entry.undone == undone && (undone || &entry == entries.data() || !entry.summary.starts_with(kPutBack));
  };
  const auto found = std::ranges::find_if(
      entries, [&](const JournalEntry& entry) { return id.empty() ? is_next(entry) : entry.change_id == id; });
  const std::string hint = "`stet log` lists this workspace's changes.";
  if (found == entries.end()) {
    if (id.empty()) {
      return fail(ErrorKind::Refused, fmt::format("there is nothing to {} in this workspace", verb), hint);
    }
    return no_such_change(id);
  }
  if (found->undone != undone) {
    return fail(ErrorKind::Refused, fmt::format("change {} is {} undone", id, undone ? "not" : "already"), hint);
  }
  return *found;
}

struct FileUndo {
  workspace::FileWrite write;
  workspace::Content found;
  Snapshot original;
  Reversal reversal;
  bool is_text = true;
};

Result<std::vector<FileUndo>> file_undos(const Services& services, std::vector<workspace::FileWrite> writes) {
  std::vector<FileUndo> files;
  for (workspace::FileWrite& write : writes) {
    const std::string name = name_in(services, write.path);
    FileUndo file{.found = STET_TRY(workspace::content_of(write.path))};
    auto [states, is_text] = states_of(services.workspace, name, {&write.before, &write.after, &file.found});
    file.is_text = is_text;
    file.original = std::move(states[0]);
    file.reversal = reversal_of(file.original, std::move(states[1]), std::move(states[2]));
    if (!is_text && file.found != write.after && file.found != write.before)
      file.reversal.obstacle = "has changed since";
    file.write = std::move(write);
    files.push_back(std::move(file));
  }
  return files;
}

std::vector<const Reversal*> reversals_in(const std::vector<FileUndo>& files) {
  std::vector<const Reversal*> reversals(files.size());
  std::ranges::transform(files, reversals.begin(), [](const FileUndo& file) { return &file.reversal; });
  return reversals;
}

Result<workspace::FileWrite> reversed_write(FileUndo file) {
  const Reversal& reversal = file.reversal;
  workspace::FileWrite& write = file.write;
  if (file.found == write.after || !reversal.wanted.exists || !file.is_text) {
    write.after = std::move(write.before);
  } else {
    auto bytes = bytes_after(reversal.now, reversal.changes, &file.original);
    if (!bytes) return std::unexpected(about(reversal.now.name, bytes.error()));
    write.after = std::move(*bytes);
  }
  write.before = std::move(file.found);
  // Permissions go back only if they are still as the change left them.
  const auto mode = workspace::mode_of(write.path);
  const bool is_as_left = write.mode && write.new_bits && (!mode || mode->bits == *write.new_bits);
  write.new_bits = is_as_left ? std::optional(write.mode->bits) : std::nullopt;
  return std::move(write);
}

Result<Proposal> as_proposal(const Services& services, const std::vector<FileUndo>& files, const UndoTerms& terms) {
  patch::Resolution resolution;
  for (const FileUndo& file : files) {
    const auto& [written, now, wanted, changes, obstacle] = file.reversal;
    if (!file.is_text) {
      resolution.notices.push_back(fmt::format("{} is no text, so it is left out", now.name));
      continue;
    }
    if (!obstacle.empty())
      resolution.notices.push_back(fmt::format("{} {}, so that part is left out", now.name, obstacle));
    if (now.exists || wanted.exists)
      resolution.files.push_back({.base = now, .changes = changes, .deleted = !wanted.exists, .edits = {1}});
  }
  return propose_resolved(services, {.keep_anywhere = terms.keep, .locked = terms.keep, .check = false},
                          std::move(resolution));
}

Result<> check_reversible(const Services& services, const std::vector<FileUndo>& files, const UndoTerms& terms) {
  for (const FileUndo& file : files) {
    const Reversal& reversal = file.reversal;
    if (!reversal.obstacle.empty()) {
      return fail(ErrorKind::Refused, fmt::format("{} {}", reversal.now.name, reversal.obstacle),
                  "Nothing was written. Take that later edit back first. If other hunks still fit, `stet "
                  "undo --patch` offers them.");
    }
    if (const std::string broken = terms.check ? syntax_lost_by(reversal, file.original) : ""; !broken.empty()) {
      return fail(ErrorKind::Refused, fmt::format("{} {}", reversal.now.name, broken),
                  "Nothing was written. Take the later edits back first, or write it anyway with --no-check.");
    }
  }
  if (!terms.by_model) return {};
  if (!std::ranges::all_of(files, &FileUndo::is_text)) {
    return fail(ErrorKind::NeedsUser, "that change has a file that is no text",
                "Nothing was written. Ask the user to run `stet undo`.");
  }
  const Proposal proposal = STET_TRY(as_proposal(services, files, terms));
  if (proposal.held_back().empty()) return {};
  return fail(ErrorKind::NeedsUser, proposal.changes[*proposal.held_back().begin()].reason,
              "Nothing was written. Ask the user to run `stet undo`.");
}

/// What the file would have held just before `later`, but for `earlier`.
Result<workspace::Content> content_without(const Services& services, const workspace::FileWrite& earlier,
                                           const workspace::FileWrite& later) {
  if (earlier.after == later.before) return earlier.before;
  const std::string name = name_in(services, later.path);
  const auto states = states_of(services.workspace, name, {&earlier.before, &earlier.after, &later.before}).each;
  const Reversal reversal = reversal_of(states[0], states[1], states[2]);
  if (!reversal.obstacle.empty()) return fail(ErrorKind::Refused, fmt::format("{} {}", name, reversal.obstacle));
  return STET_TRY(bytes_after(reversal.now, reversal.changes, states.data()));
}

Result<Reverted> reverse_change(const Services& services, std::string_view id, bool undone, const UndoTerms& terms) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  auto entries = STET_TRY(journal.entries());
  JournalEntry entry = STET_TRY(entry_to_reverse(entries, id, undone));
  STET_TRY(journal.lock(entry.paths));
  std::vector<FileUndo> files = STET_TRY(file_undos(services, STET_TRY(journal.writes_of(entry.change_id))));
  STET_TRY(check_reversible(services, files, terms));
  Reverted reverted{
      .warnings = STET_TRY(later_needs(services.workspace, journal, std::move(entries), entry, reversals_in(files)))};
  std::vector<workspace::FileWrite> writes;
  for (FileUndo& file : files) {
    const auto& [written, now, wanted, changes, obstacle] = file.reversal;
    reverted.diff += diff_of(FileChange{&now, now.name, wanted.exists, diff_lines(now.text, wanted.text)});
    writes.push_back(STET_TRY(reversed_write(std::move(file))));
  }
  if (!undone && entry.summary.starts_with(kPutBack)) {
    reverted.warnings.push_back(
        fmt::format("this brings back a change to locked text; `stet redo {}` takes it out again", entry.change_id));
  }
  entry.undone = !undone;
  std::ranges::move(STET_TRY(journal.write(entry, std::move(writes))), std::back_inserter(reverted.warnings));
  reverted.entry = history_entry(services, entry);
  return reverted;
}

/// A text file before a change as it was made, after it, and now.
struct PastFile {
  Snapshot before;
  Snapshot after;
  Snapshot now;
};

struct PastChange {
  JournalEntry entry;
  std::vector<PastFile> files;
};

Result<PastChange> past_change(const Services& services, std::string_view id) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  const auto entries = STET_TRY(journal.entries());
  const auto entry = std::ranges::find(entries, id, &JournalEntry::change_id);
  if (entry == entries.end()) return no_such_change(id);
  PastChange past{*entry};
  for (const workspace::FileWrite& write : STET_TRY(journal.writes_of(id))) {
    const workspace::Content found = STET_TRY(workspace::content_of(write.path));
    const std::string name = name_in(services, write.path);
    auto [states, is_text] = states_of(services.workspace, name, {&write.before, &write.after, &found});
    // The journal has the latest write, which for an undone change is its undo.
    if (entry->undone) std::swap(states[0], states[1]);
    if (is_text) past.files.push_back({std::move(states[0]), std::move(states[1]), std::move(states[2])});
  }
  return past;
}

}  // namespace

Result<Reverted> undo(const Services& services, std::string_view change_id, const UndoTerms& terms) {
  return reverse_change(services, change_id, false, terms);
}

Result<Reverted> redo(const Services& services, std::string_view change_id, const UndoTerms& terms) {
  return reverse_change(services, change_id, true, terms);
}

Result<> join_changes(const Services& services, std::string_view earlier_id, std::string_view later_id) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  const JournalEntry entry = STET_TRY(entry_to_reverse(STET_TRY(journal.entries()), earlier_id, false));
  std::vector<workspace::FileWrite> writes = STET_TRY(journal.writes_of(earlier_id));
  for (workspace::FileWrite& later : STET_TRY(journal.writes_of(later_id))) {
    const auto earlier = std::ranges::find(writes, later.path, &workspace::FileWrite::path);
    if (earlier == writes.end()) {
      writes.push_back(std::move(later));
      continue;
    }
    earlier->before = STET_TRY(content_without(services, *earlier, later));
    earlier->after = std::move(later.after);
  }
  STET_TRY(journal.record(entry, writes));
  return journal.forget(later_id);
}

Result<ProposedUndo> propose_undo(const Services& services, std::string_view change_id) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  auto entries = STET_TRY(journal.entries());
  const JournalEntry entry = STET_TRY(entry_to_reverse(entries, change_id, false));
  const std::vector<FileUndo> files = STET_TRY(file_undos(services, STET_TRY(journal.writes_of(entry.change_id))));
  Proposal proposal = STET_TRY(as_proposal(services, files, {}));
  // All the hunks together give what was there before, but some of them alone may not parse.
  proposal.intent.check = true;
  std::ranges::move(STET_TRY(later_needs(services.workspace, journal, std::move(entries), entry, reversals_in(files))),
                    std::back_inserter(proposal.notices));
  return ProposedUndo{history_entry(services, entry), std::move(proposal)};
}

Result<Reverted> show(const Services& services, std::string_view change_id) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  const auto entries = STET_TRY(journal.entries());
  const auto entry = change_id.empty() ? std::ranges::max_element(entries, {}, &JournalEntry::time_ms)
                                       : std::ranges::find(entries, change_id, &JournalEntry::change_id);
  if (entry == entries.end()) return no_such_change(change_id);
  Reverted shown{history_entry(services, *entry)};
  for (const workspace::FileWrite& write : STET_TRY(journal.writes_of(entry->change_id))) {
    const std::string name = name_in(services, write.path);
    // The journal has the latest write, which for an undone change is its undo.
    const auto states = states_of(services.workspace, name, {&write.before, &write.after}).each;
    const Snapshot& before = states[entry->undone ? 1 : 0];
    const Snapshot& after = states[entry->undone ? 0 : 1];
    shown.diff += diff_of(FileChange{&before, name, after.exists, diff_lines(before.text, after.text)});
  }
  return shown;
}

Result<std::vector<PastHunk>> past_hunks(const Services& services, std::string_view change_id) {
  constexpr std::size_t kContextLines = 2;
  const PastChange past = STET_TRY(past_change(services, change_id));
  std::vector<PastHunk> hunks;
  for (const auto& [before, after, now] : past.files) {
    const ChangeSet made = diff_lines(before.text, after.text);
    const ChangeSet since = diff_lines(before.text, now.text);
    const LineIndex lines(before.text);
    for (const Splice& splice : made.splices()) {
      const auto meets_it = [&](const Splice& later) { return later.span.touches(splice.span); };
      for (Hunk& hunk : hunks_of(before.text, lines, ChangeSet(splice), kContextLines))
        hunks.push_back({before.name, std::move(hunk), std::ranges::any_of(since.splices(), meets_it)});
    }
  }
  return hunks;
}

Result<std::string> undo_hunk(const Services& services, std::string_view change_id, std::size_t index) {
  const PastChange past = STET_TRY(past_change(services, change_id));
  if (past.entry.undone) return fail(ErrorKind::Refused, fmt::format("change {} is already undone", change_id));
  for (const auto& [before, written, now] : past.files) {
    const ChangeSet back = diff_lines(before.text, written.text).invert(before.text);
    if (index >= back.splices().size()) {
      index -= back.splices().size();
      continue;
    }
    FileUndo file{.original = before};
    file.original.text = ChangeSet(back.splices()[index]).apply(written.text);
    file.reversal = reversal_of(file.original, written, now);
    STET_TRY(check_reversible(services, {file}, {}));
    const Proposal proposal = STET_TRY(as_proposal(services, {file}, {}));
    const std::size_t line = LineIndex(written.text).line_of(back.splices()[index].span.begin);
    const std::string summary = fmt::format("Undo line {} of: {}", line, past.entry.summary);
    const Landed landed = STET_TRY(commit(services, proposal, proposal.all(), summary));
    if (!landed.change_id.empty()) return landed.change_id;
    return fail(ErrorKind::Stale, "that part is no longer in the file as it was written", "Nothing was written.");
  }
  return fail(ErrorKind::NotFound, fmt::format("change {} has no such hunk", change_id));
}

Result<std::vector<HistoryEntry>> history(const Services& services, std::size_t most, std::string_view file) {
  auto entries = STET_TRY(STET_TRY(workspace::Journal::open(services.store, services.workspace.root())).entries());
  if (const fs::path path = services.workspace.path_of(file); !file.empty())
    std::erase_if(entries, [&](const JournalEntry& entry) { return std::ranges::count(entry.paths, path) == 0; });
  std::ranges::stable_sort(entries, std::greater(), &JournalEntry::time_ms);
  entries.resize(std::min(entries.size(), most));
  std::vector<HistoryEntry> shown;
  shown.reserve(entries.size());
  for (const JournalEntry& entry : entries) shown.push_back(history_entry(services, entry));
  return shown;
}

}  // namespace stet::landing
