// Undo and redo are one operation: reverse the change's latest write, and keep what was typed since.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/merge.h"
#include "infra/workspace/journal.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/commit.h"
#include "jobs/landing/diffs.h"

namespace stet::landing {
namespace {

using workspace::JournalEntry;

std::string name_in(const Services& services, const fs::path& path) {
  return services.workspace.name_of_typed(path.native());
}

HistoryEntry history_entry(const Services& services, const JournalEntry& entry) {
  HistoryEntry shown{entry.change_id, entry.time_ms, entry.summary, {}, entry.undone};
  for (const fs::path& path : entry.paths) shown.files.push_back(name_in(services, path));
  return shown;
}

Result<JournalEntry> entry_to_reverse(const std::vector<JournalEntry>& entries, std::string_view id, bool undone) {
  const std::string_view verb = undone ? "redo" : "undo";
  const auto found = std::ranges::find_if(
      entries, [&](const JournalEntry& entry) { return id.empty() ? entry.undone == undone : entry.change_id == id; });
  const std::string hint = "`stet log` lists this workspace's changes.";
  if (found == entries.end()) {
    if (id.empty()) {
      return fail(ErrorKind::Refused, fmt::format("there is nothing to {} in this workspace", verb), hint);
    }
    return fail(ErrorKind::NotFound, fmt::format("this workspace has no change {}", id), hint);
  }
  if (found->undone != undone) {
    return fail(ErrorKind::Refused, fmt::format("change {} is {} undone", id, undone ? "not" : "already"), hint);
  }
  return *found;
}

Result<Snapshot> decoded(const std::string& name, const workspace::Content& content) {
  if (!content) return Snapshot{.name = name, .exists = false};
  auto text = decode(*content);
  if (!text) return std::unexpected(about(name, text.error()));
  return Snapshot{name, std::move(text->text), text->encoding};
}

/// Turns `write` into its reversal, and gives the diff of that.
Result<std::string> reverse(workspace::FileWrite& write, const std::string& name) {
  workspace::Content content = STET_TRY(workspace::content_of(write.path));
  const Snapshot now = STET_TRY(decoded(name, content));
  Snapshot wanted = STET_TRY(decoded(name, write.before));
  if (content == write.after) {
    write.after = std::move(write.before);
  } else {
    const auto refuse = [&](std::string_view why) {
      return fail(ErrorKind::Refused, fmt::format("{} {}", name, why),
                  "Nothing was written. Take that later edit back first, or make the change by hand.");
    };
    if (!content) return refuse("has been deleted since");
    if (!write.after) return refuse("has been created again since");
    if (!write.before) return refuse("has been edited since it was created");
    auto merged = merge_texts(STET_TRY(decoded(name, write.after)).text, wanted.text, now.text);
    if (!merged) return refuse("has been edited since, in the same place");
    wanted.text = std::move(*merged);
    // Plain ASCII reads as UTF-8, whatever the file was before it lost its other characters.
    const bool was_ansi = wanted.encoding == Encoding::Windows1252 && std::ranges::all_of(*content, is_ascii);
    auto bytes = encode(wanted.text, was_ansi ? wanted.encoding : now.encoding);
    if (!bytes) return std::unexpected(about(name, bytes.error()));
    write.after = std::move(*bytes);
  }
  write.before = std::move(content);
  return diff_of(FileChange{&now, name, wanted.exists, diff_lines(now.text, wanted.text)});
}

Result<Reverted> reverse_change(const Services& services, std::string_view id, bool undone) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  JournalEntry entry = STET_TRY(entry_to_reverse(STET_TRY(journal.entries()), id, undone));
  auto writes = STET_TRY(journal.writes_of(entry.change_id));
  STET_TRY(journal.lock(entry.paths));
  std::string diff;
  for (workspace::FileWrite& write : writes) diff += STET_TRY(reverse(write, name_in(services, write.path)));
  entry.undone = !undone;
  for (std::string& notice : STET_TRY(journal.write(entry, std::move(writes)))) services.store.warn(std::move(notice));
  return Reverted{history_entry(services, entry), std::move(diff)};
}

}  // namespace

Result<Reverted> undo(const Services& services, std::string_view change_id) {
  return reverse_change(services, change_id, false);
}

Result<Reverted> redo(const Services& services, std::string_view change_id) {
  return reverse_change(services, change_id, true);
}

Result<std::vector<HistoryEntry>> history(const Services& services, std::size_t most) {
  auto entries = STET_TRY(STET_TRY(workspace::Journal::open(services.store, services.workspace.root())).entries());
  std::ranges::stable_sort(entries, std::greater(), &JournalEntry::time_ms);
  entries.resize(std::min(entries.size(), most));
  std::vector<HistoryEntry> shown;
  shown.reserve(entries.size());
  for (const JournalEntry& entry : entries) shown.push_back(history_entry(services, entry));
  return shown;
}

}  // namespace stet::landing
