// A file's conversation, as the Edit page shows it: every position is in the file as it is now.
#include <algorithm>
#include <cstdint>
#include <map>
#include <set>

#include "core/anchor/locator.h"
#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "frontends/operations/buffer_map.h"
#include "frontends/operations/edits.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/proposals.h"

namespace stet::operations {
namespace {

struct ChangedLines : IncomingChange {
  std::vector<IncomingChange> words;
  static constexpr auto kFields = std::to_array<FieldNote>({{"words", "The same change, cut down to phrases."}});
};
BOOST_DESCRIBE_STRUCT(ChangedLines, (IncomingChange), (words))

struct TurnChange : edit::OfferedChange {
  bool undone = false;
  bool taken_back = false;
  bool outdated = false;
  std::string held_back;
  std::vector<ChangedLines> lines;
  std::optional<Change> elsewhere;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"taken_back", "By hand, or as a part of its write. Only known for the last turn that wrote."},
      {"outdated", "It was not written, and no longer can be."},
      {"held_back", "Why, if it is."},
      {"lines", "Of an open change to this file's text."},
      {"elsewhere", "Any other open change."},
  });
};
BOOST_DESCRIBE_STRUCT(TurnChange, (edit::OfferedChange), (undone, taken_back, outdated, held_back, lines, elsewhere))

struct PlacedMark : Mark, Range {};
BOOST_DESCRIBE_STRUCT(PlacedMark, (Mark, Range), ())

struct PlacedReading {
  std::string label;
  std::vector<PlacedMark> marks;
};
BOOST_DESCRIBE_STRUCT(PlacedReading, (), (label, marks))

struct ThreadTurn {
  std::string id;
  std::string message;
  std::string quote;
  std::optional<Range> selection;
  bool for_wordings = false;
  edit::Exchange::Stage stage = edit::Exchange::Stage::Done;
  std::string answer;
  std::vector<std::string> questions;
  std::vector<std::string> notices;
  std::vector<std::string> unfinished;
  std::optional<edit::Setback> setback;
  edit::SpendNote spend;
  std::vector<edit::Suggestion> wordings;
  std::vector<PlacedReading> readings;
  std::optional<double> confidence;
  std::vector<TurnChange> changes;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"quote", "What was selected."},
      {"selection", "Where that is now, if it is still there. Only for the last turn."},
      {"readings", "While its marks wait."},
  });
};
BOOST_DESCRIBE_STRUCT(ThreadTurn, (),
                      (id, message, quote, selection, for_wordings, stage, answer, questions, notices, setback, spend,
                       wordings, readings, confidence, changes, unfinished))

struct Thread {
  std::string revision;
  std::vector<ThreadTurn> turns;
};
BOOST_DESCRIBE_STRUCT(Thread, (), (revision, turns))

class ThreadView {
 public:
  ThreadView(const Services& services, const Snapshot& file) : services_(services), file_(file), offsets_(file.text) {}

  Result<Thread> read() {
    const std::vector<edit::Exchange> exchanges = STET_TRY(edit::read_thread(services_, file_.name));
    Thread thread{file_.revision()};
    if (exchanges.empty()) return thread;
    for (const auto& entry : STET_TRY(landing::history(services_, SIZE_MAX))) {
      if (entry.undone) undone_.insert(entry.id);
    }
    for (const edit::Exchange& exchange : exchanges) thread.turns.push_back(STET_TRY(turn_of(exchange)));
    const auto has_written = [](const ThreadTurn& turn) {
      return std::ranges::count(turn.changes, edit::Standing::Accepted, &TurnChange::fate) > 0;
    };
    if (const auto last = std::find_if(thread.turns.rbegin(), thread.turns.rend(), has_written);
        last != thread.turns.rend())
      add_taken_back(last->changes);
    if (const auto& selection = exchanges.back().selection) {
      const anchor::Location place = anchor::locate(file_.text, *selection);
      if (place.writable()) thread.turns.back().selection = offsets_.range_of(place.span);
    }
    return thread;
  }

 private:
  Result<ThreadTurn> turn_of(const edit::Exchange& exchange) const {
    constexpr std::size_t kQuotedBytes = 200;
    ThreadTurn turn{.id = exchange.id,
                    .message = exchange.message,
                    .quote = exchange.selection ? shortened(exchange.selection->quote, kQuotedBytes) : "",
                    .for_wordings = exchange.for_wordings,
                    .stage = exchange.stage,
                    .answer = exchange.answer,
                    .questions = exchange.questions,
                    .notices = exchange.notices,
                    .unfinished = exchange.unfinished,
                    .setback = exchange.setback,
                    .spend = exchange.spend,
                    .wordings = exchange.wordings};
    for (const edit::OfferedChange& change : exchange.changes)
      turn.changes.push_back(
          {change, undone_.contains(change.change_id), false, change.fate != edit::Standing::Accepted});
    if (exchange.stage == edit::Exchange::Stage::Marks) {
      add_plan(exchange, turn);
    } else if (!exchange.changes.empty() && !exchange.step_id.empty()) {
      const auto pending = edit::waiting_proposal(services_, exchange);
      if (!pending && pending.error().kind != ErrorKind::NotFound) return std::unexpected(pending.error());
      if (pending) add_proposal(pending->proposal, turn);
      const auto is_lost = [](const TurnChange& change) {
        return change.outdated && change.fate == edit::Standing::Open;
      };
      if (std::ranges::any_of(turn.changes, is_lost)) {
        turn.notices.emplace_back(pending ? "a change is out of date once its lines have been edited"
                                          : "changes wait for only a day");
      }
    }
    return turn;
  }

  void add_taken_back(std::vector<TurnChange>& changes) const {
    std::map<std::string, std::vector<TurnChange*>> by_write;
    for (TurnChange& change : changes) {
      if (!change.change_id.empty() && !change.undone) by_write[change.change_id].push_back(&change);
    }
    for (const auto& [id, written] : by_write) {
      const auto hunks = landing::past_hunks(services_, id);
      if (!hunks) continue;
      const bool none_stands = std::ranges::none_of(*hunks, &landing::PastHunk::stands);
      for (std::size_t i = 0; i < written.size(); ++i)
        written[i]->taken_back = hunks->size() == written.size() ? !(*hunks)[i].stands : none_stands;
    }
  }

  void add_plan(const edit::Exchange& exchange, ThreadTurn& turn) const {
    auto plan = edit::waiting_plan(services_, exchange);
    if (!plan) {
      turn.stage = edit::Exchange::Stage::Done;
      return;
    }
    turn.confidence = report_of(*plan).confidence;
    if (plan->options.empty()) plan->options.push_back({"", plan->marks});
    const ChangeSet since = diff_words(plan->request.files.front().text, file_.text);
    for (const auto& [label, marks] : plan->options) {
      PlacedReading& reading = turn.readings.emplace_back(label);
      for (const Mark& mark : marks_of(marks, plan->request.files))
        reading.marks.push_back({mark, offsets_.range_of(since.map(marks[reading.marks.size()].span))});
    }
  }

  void add_proposal(const landing::Proposal& proposal, ThreadTurn& turn) const {
    std::vector<Change> as_diffs;
    for (const std::size_t index : proposal.all()) {
      const landing::Change& change = proposal.changes[index];
      TurnChange& shown = turn.changes.at(index);
      shown.outdated = shown.outdated && landing::is_spent(change);
      if (shown.fate != edit::Standing::Open || shown.outdated) continue;
      shown.held_back = change.reason;
      const Snapshot& base = proposal.bases[change.file];
      if (change.kind == landing::Change::Kind::Text && base.name == file_.name && base.text == file_.text) {
        shown.lines = list_of(change.splices.splices(), [&](const Splice& splice) { return lines_of(splice); });
        continue;
      }
      if (as_diffs.empty()) as_diffs = changes_of(proposal);
      shown.elsewhere = as_diffs[index];
    }
  }

  [[nodiscard]] ChangedLines lines_of(const Splice& splice) const {
    const std::string old = landing::buffer_text(splice.span.in(file_.text));
    ChangedLines lines{{offsets_.range_of(splice.span), landing::buffer_text(splice.text)}};
    lines.words = BufferMap(old).changes_of(diff_phrases(old, lines.insert));
    for (IncomingChange& word : lines.words) word = {{lines.from + word.from, lines.from + word.to}, word.insert};
    return lines;
  }

  const Services& services_;
  const Snapshot& file_;
  BufferMap offsets_;
  std::set<std::string> undone_;
};

Outcome<Thread> show_thread(const FilePath& request, const Call& call) {
  const Snapshot file = STET_TRY(landing::read_visible(call.services, request.path));
  return STET_TRY(ThreadView(call.services, file).read());
}

Outcome<Thread> clear_thread(const FilePath& request, const Call& call) {
  STET_TRY(edit::clear_thread(call.services, STET_TRY(landing::visible_name(call.services, request.path))));
  return show_thread(request, call);
}

struct AskRequest : FilePath {
  std::string message;
  std::optional<Range> selection;
  std::string revision;
  bool for_wordings = false;
  bool show_marks = false;
  static constexpr auto kFields = notes_after<FilePath>({
      {"message", "With none, the typed directives are carried out."},
      {"selection", "All that may change, in the text at `revision`."},
      {"for_wordings", "Ask for other wordings of the selection."},
      {"show_marks", "Wait before generating, even if the request has only one reading."},
  });
};
BOOST_DESCRIBE_STRUCT(AskRequest, (FilePath), (message, selection, revision, for_wordings, show_marks))

Outcome<Thread> ask_in_thread(const AskRequest& request, const Call& call) {
  const Snapshot file = STET_TRY(landing::read_visible(call.services, request.path));
  edit::Asking asking{call.id, request.message, std::nullopt, request.for_wordings, request.show_marks};
  if (request.selection || request.for_wordings) {
    if (request.revision != file.revision())
      return fail(ErrorKind::Stale, "the file changed just as you asked", "Check the selection, and ask again.");
    asking.selection = BufferMap(file.text).span_of(request.selection.value_or(Range()));
    if (asking.selection->begin > asking.selection->end || is_blank(asking.selection->in(file.text)))
      return call.wrong("selection", "a range that holds some words");
  }
  STET_TRY(edit::ask(call.services, file, asking, call.start()));
  return show_thread(request, call);
}

struct GoOnRequest : FilePath, MarkVerdict {
  static constexpr auto kFields = notes_after<MarkVerdict>({required("path")});
};
BOOST_DESCRIBE_STRUCT(GoOnRequest, (FilePath, MarkVerdict), ())

Outcome<Thread> go_on_in_thread(const GoOnRequest& request, const Call& call) {
  const std::string name = STET_TRY(landing::visible_name(call.services, request.path));
  const auto settle = [&](edit::Plan& plan) { return settle_marks(request, plan, call); };
  STET_TRY(edit::go_on(call.services, name, call.id, settle, call.start()));
  return show_thread(request, call);
}

struct DecideRequest : FilePath {
  landing::Accepted changes;
  edit::Standing fate = edit::Standing::Accepted;
  bool waive = false;
  static constexpr auto kFields = notes_after<FilePath>({
      required("changes", "Their indexes, or that of one wording. With none, marks or wordings are dismissed."),
      required("fate", "`open` takes back a rejection, or the last acceptance."),
      {"waive", "Accept them even if they are held back."},
  });
};
BOOST_DESCRIBE_STRUCT(DecideRequest, (FilePath), (changes, fate, waive))

struct Decided {
  std::optional<std::string> change_id;
};
BOOST_DESCRIBE_STRUCT(Decided, (), (change_id))

Outcome<Decided> decide_in_thread(const DecideRequest& request, const Call& call) {
  if (request.fate == edit::Standing::Refined) return call.wrong("fate", "accepted, rejected or open");
  const std::string name = STET_TRY(landing::visible_name(call.services, request.path));
  const edit::Decision decision{request.changes, request.fate, request.waive};
  return Decided{unless_empty(STET_TRY(edit::decide(call.services, name, call.id, decision)))};
}

}  // namespace

const Operation kThread = declare<show_thread>("thread", Effect::Reads, "A file's conversation");
const Operation kClearThread = declare<clear_thread>("clearThread", Effect::Writes, "Forget a file's conversation");
const Operation kAsk = declare<ask_in_thread>("ask", Effect::Consults, "Add a turn to a file's conversation");
const Operation kGoOn = declare<go_on_in_thread>("goOn", Effect::Consults, "Generate for a turn whose marks wait");
const Operation kDecide = declare<decide_in_thread>("decide", Effect::Writes, "Accept or reject changes of a turn");

}  // namespace stet::operations
