#include "jobs/edit/chat/conversation.h"

#include "core/base/codec.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/store/store.h"
#include "jobs/edit/last_record.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

constexpr std::string_view kConversationRecord = "conversation";
constexpr std::string_view kTypedLinesRecord = "typed-lines";
constexpr std::size_t kMostTurnsKept = 20;
constexpr std::size_t kMostTypedLines = 200;
constexpr std::size_t kTurnBytes = 1200;

struct TypedLines {
  std::vector<std::string> lines;
};
BOOST_DESCRIBE_STRUCT(TypedLines, (), (lines))

std::string response_in(const Outcome& outcome, Fate fate) {
  if (!outcome.plan.actionable()) return join(outcome.plan.questions, "\n");
  if (!outcome.proposal) return outcome.answer;
  const std::string said = fate == Fate::Written   ? "This was written:\n"
                           : fate == Fate::Drafted ? "This was proposed, for the user to approve:\n"
                                                   : "This was proposed, but not written:\n";
  return said + landing::diff_of(*outcome.proposal, outcome.proposal->allowed());
}

Conversation remember(const Services& services, const Request& request, std::string response, bool is_finished) {
  std::vector<Turn> turns = request.history;
  turns.push_back({true, request.message.empty() ? "Carry out the directives in the file." : request.message});
  turns.push_back({false, std::move(response)});
  if (turns.size() > kMostTurnsKept) turns.erase(turns.begin(), turns.end() - kMostTurnsKept);
  for (Turn& turn : turns) turn.text = shortened(redact(turn.text), kTurnBytes);
  Conversation conversation{.turns = std::move(turns)};
  if (!is_finished) {
    conversation.unfinished = {redact(request.message) == request.message ? request.message : "", request.only,
                               request.keep, request.is_tested};
  }
  for (const Snapshot& file : request.files) conversation.files.push_back(file.name);
  const auto kept = keep_last(services, kConversationRecord, to_json(conversation));
  if (!kept) services.store.warn("this edit cannot be continued: " + kept.error().message);
  return conversation;
}

}  // namespace

Result<Conversation> last_conversation(const Services& services) {
  auto conversation = STET_TRY(last_kept<Conversation>(services, kConversationRecord));
  if (!conversation) {
    return fail(ErrorKind::Usage, "this workspace has no earlier edit to continue", "Leave out --continue.");
  }
  return *std::move(conversation);
}

Conversation remember_exchange(const Services& services, const Outcome& outcome, Fate fate,
                               const std::vector<std::string>& left_undone) {
  if (outcome.proposal && outcome.proposal->refused()) {
    return remember_failure(services, outcome.plan.request, {.message = outcome.proposal->refusals.front().message});
  }
  const std::string gaps = left_undone.empty() ? "" : "Not finished: " + join(left_undone, "\n") + "\n";
  return remember(services, outcome.plan.request, gaps + response_in(outcome, fate), left_undone.empty());
}

Conversation remember_failure(const Services& services, const Request& request, const Error& error) {
  return remember(services, request, "That failed, and nothing changed: " + error.message, false);
}

Result<> follow_up_on(const landing::Proposal& pending, Request& request) {
  const landing::Accepted drafted = pending.allowed();
  for (const landing::FileChange& change : landing::file_changes(pending, drafted)) {
    std::erase_if(request.files, [&](const Snapshot& file) { return file.name == change.before->name; });
  }
  const std::vector<Snapshot> draft = STET_TRY(landing::draft_of(pending, drafted));
  request.files.insert(request.files.begin(), draft.begin(), draft.end());
  request.context.push_back(
      {"the proposal so far, which the files as shown already include", landing::diff_of(pending, drafted)});
  return {};
}

std::vector<std::string> typed_lines(const Services& services) {
  return last_kept<TypedLines>(services, kTypedLinesRecord).value_or(std::nullopt).value_or(TypedLines()).lines;
}

void remember_typed_line(const Services& services, const std::string& line) {
  if (redact(line) != line) return;
  TypedLines typed{typed_lines(services)};
  std::erase(typed.lines, line);
  typed.lines.push_back(line);
  if (typed.lines.size() > kMostTypedLines) typed.lines.erase(typed.lines.begin());
  // The conversation itself is stored next, and warns of a store that fails.
  std::ignore = keep_last(services, kTypedLinesRecord, to_json(typed));
}

}  // namespace stet::edit
