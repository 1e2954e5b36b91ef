// Stored documents and the chat about them.
#include "frontends/http/routes/routes.h"
#include "frontends/shared/edit_json.h"
#include "frontends/shared/proposal_json.h"
#include "jobs/edit/edit.h"

namespace stet::http {
namespace {

Reply session_reply(const edit::Session& session) {
  return {json::object{{"session_id", session.id},
                       {"design_doc", session.document},
                       {"history", json_array(session.history, frontend::chat_entry_json)}}};
}

Result<Reply> post_sessions(const Call& call) {
  const edit::Session session = STET_TRY(edit::create_session(call.services, STET_TRY(call.body.text("design_doc"))));
  return Reply{json::object{{"session_id", session.id}}};
}

Result<Reply> get_session(const Call& call) {
  return session_reply(STET_TRY(edit::read_session(call.services, call.ids[0])));
}

Result<Reply> post_session_undo(const Call& call) {
  return session_reply(STET_TRY(edit::undo_in_session(call.services, call.ids[0])));
}

Result<Reply> post_chat(const Call& call) {
  const std::string id = STET_TRY(call.body.words("session_id"));
  const std::string message = STET_TRY(call.body.words("message"));
  const std::string block = STET_TRY(call.body.optional_text("node_id"));
  const Run& run = call.start();
  const edit::ChatReply reply = STET_TRY(edit::chat(call.services, id, message, block, run));
  return Reply{json::object{{"response", reply.response},
                            {"design_doc", reply.document},
                            {"design_doc_updated", reply.updated},
                            {"usage", frontend::spend_json(run.budget->spent())}}};
}

}  // namespace

std::vector<Route> session_routes() {
  return {
      {"POST", "/api/sessions", post_sessions},
      {"GET", "/api/sessions/{id}", get_session},
      {"POST", "/api/sessions/{id}/undo", post_session_undo},
      {"POST", "/api/chat", post_chat, Lane::Slow},
  };
}

}  // namespace stet::http
