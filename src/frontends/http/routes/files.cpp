// Listing, opening, creating and saving.
#include "core/outline/language.h"
#include "core/text/offsets.h"
#include "frontends/http/routes/routes.h"
#include "jobs/landing/landing.h"

namespace stet::http {
namespace {

json::object file_json(const Snapshot& file) {
  const outline::Language& language = outline::language_of(file.name, file.text);
  return {{"path", file.name},           {"text", landing::buffer_text(file.text)},
          {"revision", file.revision()}, {"encoding", name_of(file.encoding)},
          {"language", language.name},   {"prose", language.is_prose()}};
}

Result<Reply> get_files(const Call& call) {
  return Reply{json::object{{"files", json_array(STET_TRY(landing::visible_files(call.services)))}}};
}

Result<Reply> post_files(const Call& call) {
  const std::string path = STET_TRY(call.body.words("path"));
  const std::string text = STET_TRY(call.body.optional_text("text"));
  return Reply{file_json(STET_TRY(landing::create_visible(call.services, path, text)))};
}

Result<Reply> get_file(const Call& call) {
  return Reply{file_json(STET_TRY(landing::read_visible(call.services, STET_TRY(call.query("path")))))};
}

Result<Reply> get_file_revision(const Call& call) {
  const Snapshot file = STET_TRY(landing::read_visible(call.services, STET_TRY(call.query("path"))));
  return Reply{json::object{{"revision", file.revision()}}};
}

Result<Reply> put_file(const Call& call) {
  landing::Buffer buffer;
  buffer.path = STET_TRY(call.body.words("path"));
  buffer.text = STET_TRY(call.body.text("text"));
  buffer.revision = STET_TRY(call.body.text("revision"));
  if (call.body.has("base")) buffer.base = STET_TRY(call.body.text("base"));
  const landing::SavedBuffer saved = STET_TRY(landing::save_buffer(call.services, buffer));
  const Utf16Map offsets(buffer.text);
  const auto splice_json = [&](const Splice& splice) {
    return json::object{{"from", offsets.to_utf16(splice.span.begin).value},
                        {"to", offsets.to_utf16(splice.span.end).value},
                        {"insert", splice.text}};
  };
  return Reply{
      json::object{{"revision", saved.revision}, {"incoming", json_array(saved.incoming.splices(), splice_json)}}};
}

}  // namespace

std::vector<Route> file_routes() {
  return {
      {"GET", "/api/files", get_files},
      {"POST", "/api/files", post_files},
      {"GET", "/api/file", get_file},
      {"PUT", "/api/file", put_file},
      {"GET", "/api/file/revision", get_file_revision},
  };
}

}  // namespace stet::http
