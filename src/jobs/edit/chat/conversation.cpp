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
constexpr std::size_t kMostTurnsKept = 20;
constexpr std::size_t kTurnBytes = 1200;

std::string response_in(const Outcome& outcome, bool written) {
  if (!outcome.plan.actionable()) return join(outcome.plan.questions, "\n");
  if (!outcome.proposal) return outcome.answer;
  if (outcome.proposal->refused()) return "My edit was refused, and nothing changed.";
  return std::string(written ? "This was written:\n" : "This was proposed, but not written:\n") +
         landing::diff_of(*outcome.proposal, outcome.proposal->allowed());
}

}  // namespace

Result<Conversation> last_conversation(const Services& services) {
  auto conversation = STET_TRY(last_kept<Conversation>(services, kConversationRecord));
  if (!conversation) {
    return fail(ErrorKind::Usage, "this workspace has no earlier edit to continue", "Leave out --continue.");
  }
  return *std::move(conversation);
}

void remember_exchange(const Services& services, const Outcome& outcome, bool written) {
  const Request& request = outcome.plan.request;
  std::vector<Turn> turns = request.history;
  turns.push_back({true, request.message.empty() ? "Carry out the directives in the file." : request.message});
  turns.push_back({false, response_in(outcome, written)});
  if (turns.size() > kMostTurnsKept) turns.erase(turns.begin(), turns.end() - kMostTurnsKept);
  for (Turn& turn : turns) turn.text = shortened(redact(turn.text), kTurnBytes);
  Conversation conversation{.turns = std::move(turns)};
  for (const Snapshot& file : request.files) conversation.files.push_back(file.name);
  const auto kept = keep_last(services, kConversationRecord, to_json(conversation));
  if (!kept) services.store.warn("this edit cannot be continued: " + kept.error().message);
}

}  // namespace stet::edit
