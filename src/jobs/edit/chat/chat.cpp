#include "jobs/edit/chat/chat.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

constexpr std::string_view kSessionRecord = "session";
constexpr std::string_view kDocumentName = "design.md";
constexpr std::string_view kUpdatedNote = "*(Design document has been updated)*";
/// A change that no longer fits the document is made afresh this often.
constexpr int kChatTries = 3;

Session session_from(std::string_view id, const json::value& body) {
  auto session = from_json_leniently<Session>(body);
  session.id = id;
  return session;
}

std::unexpected<Error> no_session(std::string_view id) {
  return fail(ErrorKind::NotFound, fmt::format("there is no session {}", shortened(id, 64)), "Create one first.");
}

Result<Session> update_session(const Services& services, std::string_view id,
                               const std::function<Result<>(Session&)>& change) {
  const auto existing_only = [&](json::value& body) -> Result<> {
    if (!body.is_object()) return no_session(id);
    Session session = session_from(id, body);
    STET_TRY(change(session));
    body = to_json(session);
    return {};
  };
  auto* records = STET_TRY(services.store.records());
  return session_from(id, STET_TRY(records->update({std::string(kSessionRecord), std::string(id)}, existing_only)));
}

Request chat_request(const Session& session, const std::string& message, const std::string& block) {
  Request request{.message = message, .files = {{std::string(kDocumentName), session.document}}};
  if (!block.empty()) request.only = {block};
  for (const auto& entry : session.history) {
    request.history.push_back({true, entry.message});
    request.history.push_back({false, entry.response + (entry.undone ? "\n(The user undid this.)" : "")});
  }
  return request;
}

/// Without a model, "I cannot do that" is an answer in the conversation and no failure of it.
Result<Outcome> chat_outcome(const Services& services, Request request, const Run& run) {
  const Plan planned = STET_TRY(plan(services, std::move(request), run));
  auto outcome = generate(services, planned, run);
  if (outcome || !planned.builtin || outcome.error().kind == ErrorKind::Cancelled) return outcome;
  return Outcome{planned, fmt::format("Nothing changed: {}. {}", outcome.error().message, outcome.error().hint)};
}

std::string chat_response(const Outcome& outcome, bool updated) {
  if (!outcome.plan.actionable()) return join(outcome.plan.questions, "\n");
  if (!outcome.proposal) return outcome.answer;
  const auto& proposal = *outcome.proposal;
  if (proposal.refused()) {
    const bool only_talked = proposal.refusals.front().code == patch::RefusalCode::NoEdits && !outcome.answer.empty();
    return only_talked ? outcome.answer + "\n\n*(Nothing was changed)*"
                       : patch::explain(proposal.refusals, patch::Audience::Requester);
  }
  std::vector<std::string> parts;
  if (!outcome.answer.empty()) parts.push_back(outcome.answer);
  if (const auto held = proposal.held_back().size(); held > 0) {
    parts.push_back(fmt::format("Held back: {} outside what was asked for.", counted(held, "change")));
  }
  for (const std::string& gap : outcome.unfinished) parts.push_back("Not finished: " + gap);
  parts.emplace_back(updated ? kUpdatedNote : "*(Nothing was changed)*");
  return join(parts, "\n\n");
}

/// Moves the outcome's Proposal onto the document as it is now. Fails (Stale) if its edits no longer fit.
Result<> catch_up(const Services& services, const std::string& document, Outcome& outcome) {
  auto& proposal = outcome.proposal;
  if (!proposal || proposal->refused() || proposal->allowed().empty() || proposal->bases.front().text == document) {
    return {};
  }
  const auto open_document = [&](const landing::Proposal&) {
    // The caller stores the document, together with the exchange.
    return landing::Destination{{{std::string(kDocumentName), document}},
                                [](const auto&, const auto&) { return std::string(); }};
  };
  auto landed = STET_TRY(landing::land(services, *proposal, proposal->allowed(), open_document));
  if (landed.proposal.refused() || landed.proposal.held_back().size() > proposal->held_back().size()) {
    return fail(ErrorKind::Stale, "the document changed in the same place meanwhile", "Send the message again.");
  }
  proposal = std::move(landed.proposal);
  return {};
}

Result<ChatReply> store_exchange(const Services& services, std::string_view id, const Outcome& outcome) {
  ChatReply reply;
  auto session = STET_TRY(update_session(services, id, [&](Session& stored) -> Result<> {
    reply = {.outcome = outcome};
    STET_TRY(catch_up(services, stored.document, reply.outcome));
    ChatEntry entry{.message = outcome.plan.request.message, .time_ms = now_ms()};
    if (const auto& proposal = reply.outcome.proposal; proposal && !proposal->refused()) {
      for (const auto& file : landing::outcomes_of(*proposal, proposal->allowed())) {
        if (file.changes.empty() || !file.after.exists) continue;
        stored.document = file.after.text;
        entry.diff = landing::diff_of(*proposal, proposal->allowed());
        const ChangeSet inverse = file.changes.invert(file.before->text);
        for (const auto& [span, text] : inverse.splices()) entry.inverse.push_back({span.begin, span.end, text});
        reply.updated = true;
      }
    }
    reply.response = chat_response(reply.outcome, reply.updated);
    entry.response = reply.response;
    stored.history.push_back(std::move(entry));
    return {};
  }));
  reply.document = std::move(session.document);
  return reply;
}

}  // namespace

Result<Session> create_session(const Services& services, std::string document) {
  Session session{random_hex(24), std::move(document)};
  STET_TRY(STET_TRY(services.store.records())->put({std::string(kSessionRecord), session.id, "", to_json(session)}));
  return session;
}

Result<Session> read_session(const Services& services, std::string_view id) {
  const auto record = STET_TRY(STET_TRY(services.store.records())->get(kSessionRecord, id));
  if (!record) return no_session(id);
  return session_from(id, record->body);
}

Result<> delete_session(const Services& services, std::string_view id) {
  if (!STET_TRY(STET_TRY(services.store.records())->remove(kSessionRecord, id))) return no_session(id);
  return {};
}

Result<ChatReply> chat(const Services& services, std::string_view id, const std::string& message,
                       const std::string& block, const Run& run) {
  if (is_blank(message)) {
    return fail(ErrorKind::Usage, "the message is empty", "Say what should change, or ask a question.");
  }
  for (int tries = 1;; ++tries) {
    const Session session = STET_TRY(read_session(services, id));
    auto reply =
        store_exchange(services, id, STET_TRY(chat_outcome(services, chat_request(session, message, block), run)));
    if (reply || reply.error().kind != ErrorKind::Stale || tries == kChatTries) return reply;
  }
}

Result<Session> undo_in_session(const Services& services, std::string_view id) {
  return update_session(services, id, [](Session& stored) -> Result<> {
    const auto last = std::find_if(stored.history.rbegin(), stored.history.rend(),
                                   [](const ChatEntry& entry) { return !entry.inverse.empty() && !entry.undone; });
    if (last == stored.history.rend()) return fail(ErrorKind::Refused, "there is no change to undo");
    ChangeSet inverse;
    for (const auto& [begin, end, text] : last->inverse) inverse.append({{begin, end}, text});
    last->undone = true;
    stored.document = inverse.apply(stored.document);
    return {};
  });
}

}  // namespace stet::edit
