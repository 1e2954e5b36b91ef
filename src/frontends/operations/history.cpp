#include "frontends/operations/history.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "core/base/template.h"
#include "core/text/long_lines.h"
#include "frontends/operations/hunks.h"
#include "frontends/operations/operations.h"
#include "infra/system/environment.h"
#include "jobs/watch/watch.h"

namespace stet::operations {
namespace {

/// Leaves half of an answer for the rest of the report.
std::string diff_for_agent(std::string_view diff) {
  constexpr std::size_t kLongest = kMostTextBytes / 2;
  std::string shown = with_long_lines_abridged(diff);
  if (shown.size() <= kLongest) return shown;
  return shortened(shown, kLongest) +
         "\n[The diff is cut short here. Once it is written, `read` shows the files. To preview it all, send fewer "
         "edits at once.]\n";
}

HistoryEntry history_entry_of(const landing::HistoryEntry& entry) {
  return {entry.id, iso_time(entry.time_ms), entry.summary, entry.files, entry.undone};
}

ReversedEntry reversed_entry_of(const landing::Reverted& reverted) {
  return {history_entry_of(reverted.entry), reverted.warnings};
}

struct HistoryRequest {
  std::string path;
  static constexpr auto kFields = std::to_array<FieldNote>({{"path", "Only the changes to this file."}});
};
BOOST_DESCRIBE_STRUCT(HistoryRequest, (), (path))

Outcome<History> list_history(const HistoryRequest& request, const Call& call) {
  constexpr std::size_t kShown = 200;
  watch::record_quiet_turns(call.services);
  return history_of(STET_TRY(landing::history(call.services, kShown, request.path)));
}

struct PastHunk : DiffHunk {
  std::size_t index = 0;
  std::string file;
  bool stands = false;
  static constexpr auto kFields = std::to_array<FieldNote>({{"stands", "False once it has been taken back."}});
};
BOOST_DESCRIBE_STRUCT(PastHunk, (DiffHunk), (index, file, stands))

struct PastChange {
  std::vector<PastHunk> hunks;
};
BOOST_DESCRIBE_STRUCT(PastChange, (), (hunks))

Outcome<PastChange> show_change(const NoFields& /*request*/, const Call& call) {
  const auto hunks = STET_TRY(landing::past_hunks(call.services, call.id));
  PastChange shown;
  for (std::size_t index = 0; index < hunks.size(); ++index) {
    const auto& [file, hunk, stands] = hunks[index];
    if (landing::visible_name(call.services, file)) shown.hunks.push_back({hunk_with_words(hunk), index, file, stands});
  }
  return shown;
}

struct HunkRequest {
  std::size_t index = 0;
  static constexpr auto kFields = std::to_array({required("index")});
};
BOOST_DESCRIBE_STRUCT(HunkRequest, (), (index))

struct UndoneHunk {
  std::string change_id;
};
BOOST_DESCRIBE_STRUCT(UndoneHunk, (), (change_id))

Outcome<UndoneHunk> undo_one_hunk(const HunkRequest& request, const Call& call) {
  return UndoneHunk{STET_TRY(landing::undo_hunk(call.services, call.id, request.index))};
}

Outcome<ReversedEntry> undo_change(const NoFields& /*request*/, const Call& call) {
  return reversed_entry_of(STET_TRY(landing::undo(call.services, call.id)));
}

Outcome<ReversedEntry> redo_change(const NoFields& /*request*/, const Call& call) {
  return reversed_entry_of(STET_TRY(landing::redo(call.services, call.id)));
}

struct UndoRequest {
  std::string change_id;
  static constexpr auto kFields = std::to_array({required("change_id", "From the edit's result")});
};
BOOST_DESCRIBE_STRUCT(UndoRequest, (), (change_id))

Outcome<Reverted> undo_own_change(const UndoRequest& request, const Call& call) {
  // Another's change may lie inside what the user keeps.
  if (!call.agent->keep.empty() && !call.agent->changes.contains(request.change_id)) {
    return fail(ErrorKind::Refused, "with --keep, this server undoes only the changes that it made",
                "Ask the user to run `stet undo`.");
  }
  const landing::UndoTerms terms{.by_model = true, .keep = call.agent->keep};
  auto undone = landing::undo(call.services, request.change_id, terms);
  if (!undone && undone.error().hint.contains(" --")) {
    undone.error().hint += " Only the user can do that, with `stet undo`.";
  }
  Reverted reverted = reverted_of(STET_TRY(std::move(undone)));
  reverted.diff = diff_for_agent(reverted.diff);
  return reverted;
}

}  // namespace

const Operation kHistory = declare<list_history>("history", Effect::Reads, "The latest changes that Stet wrote");
const Operation kPastChange = declare<show_change>("pastChange", Effect::Reads, "A past change, hunk by hunk");
const Operation kUndoHunk =
    declare<undo_one_hunk>("undoHunk", Effect::Writes, "Take back one hunk, as a change of its own");
const Operation kUndo = declare<undo_change>("undo", Effect::Writes, "Undo a change");
const Operation kRedo = declare<redo_change>("redo", Effect::Writes, "Redo a change");
const Operation kUndoOwnChange =
    declare<undo_own_change>("undo", Effect::Writes, "Take back one change of yours, keeping later edits.");

std::string Reverted::as_text() const {
  std::string text = fmt::format("{}\n\n{} {}.\n", fenced(diff, "diff"), undone ? "Undid" : "Redid", change_id);
  for (const std::string& warning : warnings) text += fmt::format("Warning: {}.\n", warning);
  return text;
}

History history_of(const std::vector<landing::HistoryEntry>& entries) { return {list_of(entries, history_entry_of)}; }

Reverted reverted_of(const landing::Reverted& reverted) {
  const landing::HistoryEntry& entry = reverted.entry;
  return {entry.id, entry.summary, entry.files, entry.undone, reverted.diff, reverted.warnings};
}

std::string fenced_diff(std::string_view diff) { return fenced(diff_for_agent(diff), "diff") + "\n\n"; }

}  // namespace stet::operations
