// Stored documents and the chat about them.
#include "frontends/operations/operations.h"
#include "frontends/operations/usage.h"
#include "infra/system/environment.h"
#include "jobs/edit/edit.h"

namespace stet::operations {
namespace {

struct SessionId {
  std::string session_id;
  static constexpr auto kFields = std::to_array({in_snake_case(required("session_id"))});
};
BOOST_DESCRIBE_STRUCT(SessionId, (), (session_id))

struct DesignDoc {
  std::string design_doc;
  static constexpr auto kFields = std::to_array({in_snake_case(required("design_doc"))});
};
BOOST_DESCRIBE_STRUCT(DesignDoc, (), (design_doc))

Outcome<SessionId> create_session(const DesignDoc& request, const Call& call) {
  return SessionId{STET_TRY(edit::create_session(call.services, request.design_doc)).id};
}

struct ChatEntry {
  std::string message;
  std::string response;
  std::string time;
  std::string diff;
  bool updated = false;
  bool undone = false;
};
BOOST_DESCRIBE_STRUCT(ChatEntry, (), (message, response, time, diff, updated, undone))

struct Session : SessionId, DesignDoc {
  std::vector<ChatEntry> history;
  static constexpr auto kFields = notes_after<SessionId, DesignDoc>({{"history", "Oldest first."}});
};
BOOST_DESCRIBE_STRUCT(Session, (SessionId, DesignDoc), (history))

Session session_of(const edit::Session& session) {
  const auto entry_of = [](const edit::ChatEntry& entry) {
    return ChatEntry{.message = entry.message,
                     .response = entry.response,
                     .time = iso_time(entry.time_ms),
                     .diff = entry.diff,
                     .updated = !entry.diff.empty(),
                     .undone = entry.undone};
  };
  return {{session.id}, {session.document}, list_of(session.history, entry_of)};
}

Outcome<Session> read_session(const NoFields& /*request*/, const Call& call) {
  return session_of(STET_TRY(edit::read_session(call.services, call.id)));
}

Outcome<SessionId> delete_session(const NoFields& /*request*/, const Call& call) {
  STET_TRY(edit::delete_session(call.services, call.id));
  return SessionId{call.id};
}

Outcome<Session> undo_in_session(const NoFields& /*request*/, const Call& call) {
  return session_of(STET_TRY(edit::undo_in_session(call.services, call.id)));
}

struct ChatRequest : SessionId {
  std::string message;
  std::string node_id;
  static constexpr auto kFields = notes_after<SessionId>({
      required("message"),
      in_snake_case({"node_id", "The only block that may change."}),
  });
};
BOOST_DESCRIBE_STRUCT(ChatRequest, (SessionId), (message, node_id))

struct ChatReply : DesignDoc {
  std::string response;
  bool design_doc_updated = false;
  Usage usage;
  static constexpr auto kFields = notes_after<DesignDoc>({in_snake_case({"design_doc_updated"})});
};
BOOST_DESCRIBE_STRUCT(ChatReply, (DesignDoc), (response, design_doc_updated, usage))

Outcome<ChatReply> chat_in_session(const ChatRequest& request, const Call& call) {
  STET_TRY(call.require_words("session_id", request.session_id));
  STET_TRY(call.require_words("message", request.message));
  const Run& run = call.start();
  const auto reply = STET_TRY(edit::chat(call.services, request.session_id, request.message, request.node_id, run));
  return ChatReply{{reply.document}, reply.response, reply.updated, usage_of(run.budget->spent())};
}

}  // namespace

const Operation kCreateSession = declare<create_session>("createSession", Effect::Writes, "Store a Markdown document");
const Operation kSession = declare<read_session>("session", Effect::Reads, "A stored document and its history");
const Operation kDeleteSession =
    declare<delete_session>("deleteSession", Effect::Writes, "Delete a stored document and its history");
const Operation kUndoInSession =
    declare<undo_in_session>("undoInSession", Effect::Writes, "Take back a stored document's last change");
const Operation kChat = declare<chat_in_session>("chat", Effect::Consults, "Change a stored document, or ask about it");

}  // namespace stet::operations
