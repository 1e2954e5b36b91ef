#include "frontends/lsp/server.h"

#include <algorithm>
#include <utility>

#include "core/base/version.h"
#include "frontends/lsp/commands.h"
#include "frontends/lsp/projects.h"

namespace stet::lsp {
namespace {

namespace rpc = frontend::rpc;

constexpr int kNotInitialized = -32002;

Client client_of(const json::value& params) {
  const json::value& capabilities = field(params, "capabilities");
  const auto formats = strings_field(field(field(capabilities, "textDocument"), "hover"), "contentFormat");
  // Neovim checks the versions of documentChanges without declaring them.
  const bool versioned =
      bool_field(field(field(capabilities, "workspace"), "workspaceEdit"), "documentChanges") == true ||
      string_field(field(params, "clientInfo"), "name") == "Neovim";
  return {negotiate_encoding(capabilities), std::ranges::find(formats, "markdown") != formats.end(), versioned};
}

std::vector<std::string> folders_in(const json::value& params) {
  std::vector<std::string> uris;
  for (const json::value& folder : array_field(params, "workspaceFolders")) {
    uris.push_back(string_field(folder, "uri").value_or(""));
  }
  if (uris.empty()) uris.push_back(string_field(params, "rootUri").value_or(""));
  std::vector<std::string> folders;
  for (const std::string& uri : uris) {
    auto path = path_of_uri(uri);
    if (std::error_code ignored; path && std::filesystem::is_directory(*path, ignored))
      folders.push_back(*std::move(path));
  }
  return folders;
}

bool is_wanted_action(const json::value& action, const std::vector<std::string>& only) {
  const std::string kind = string_field(action, "kind").value_or("");
  return only.empty() || std::ranges::any_of(only, [&](const std::string& wanted) { return kind.starts_with(wanted); });
}

class Server {
 public:
  explicit Server(const frontend::Invocation& invocation)
      : invocation_(invocation),
        connection_({.framing = rpc::Framing::ContentLength, .answers_cancelled = true}),
        projects_(invocation.services) {}

  Result<frontend::Exit> serve() {
    const rpc::Handlers handlers{.request = [this](const rpc::Message& message) { return answer(message); },
                                 .notification = [this](const rpc::Message& message) { hear(message); },
                                 .lost =
                                     [this] {
                                       if (buffers_) buffers_->close_all();
                                     }};
    STET_TRY(connection_.serve(handlers, invocation_.run.stop));
    // The protocol asks for 1 when the editor leaves without `shutdown`.
    return shut_down_ || invocation_.run.stop.stop_requested() ? frontend::Exit::Done : frontend::Exit::Refused;
  }

 private:
  rpc::Answer answer(const rpc::Message& message) {
    const std::string& method = message.method;
    if (shut_down_) return rpc::failure(rpc::kInvalidRequest, "the server has shut down");
    if (method == "initialize") return initialize(message.params);
    if (!buffers_) return rpc::failure(kNotInitialized, "send `initialize` first");
    if (method == "textDocument/hover") return hover(message.params);
    if (method == "textDocument/codeAction") return code_actions(message.params);
    if (method == "workspace/executeCommand") return execute_command(*buffers_, message.params);
    if (method != "shutdown") return rpc::failure(rpc::kMethodNotFound, "there is no method '" + method + "'");
    shut_down_ = true;
    return rpc::Reply(json::value());
  }

  void hear(const rpc::Message& message) {
    const std::string& method = message.method;
    if (method == "exit") return connection_.close();
    if (method == "$/cancelRequest") return connection_.cancel(field(message.params, "id"));
    if (!buffers_ || shut_down_) return;
    if (method == "textDocument/didOpen") buffers_->open(message.params);
    if (method == "textDocument/didChange") buffers_->change(message.params);
    if (method == "textDocument/didSave") buffers_->refresh_all();
    if (method == "workspace/didChangeWatchedFiles") buffers_->look_again();
    if (method == "textDocument/didClose") buffers_->close(uri_in(message.params));
  }

  static std::string uri_in(const json::value& params) {
    return string_field(field(params, "textDocument"), "uri").value_or("");
  }

  rpc::Reply initialize(const json::value& params) {
    if (buffers_) return rpc::failure(rpc::kInvalidRequest, "the server is initialized already");
    if (const Result<> opened = open_projects(params); !opened) {
      return rpc::failure(rpc::kInternalError, one_line_of(opened.error()));
    }
    const json::value& options = field(params, "initializationOptions");
    const std::optional<bool> may_send = bool_field(options, "gadflyModel");
    const Client client = client_of(params);
    // A key in the environment is no consent to send every note that is opened to a hosted model.
    buffers_.emplace(
        projects_, connection_,
        Buffers::Settings{.client = client,
                          .gadfly = bool_field(options, "gadfly").value_or(true),
                          .gadfly_may_use_local_model = may_send.value_or(true),
                          .gadfly_may_use_hosted_model = may_send.value_or(invocation_.arguments.has("--provider")),
                          .shows_locks = bool_field(options, "locks").value_or(false)});

    json::object capabilities{
        {"positionEncoding", name_of(client.encoding)}, {"hoverProvider", true}, {"codeActionProvider", true}};
    capabilities["textDocumentSync"] = {{"openClose", true}, {"change", 2}, {"save", true}};
    capabilities["executeCommandProvider"].emplace_object()["commands"] = command_names();
    return json::object{{"capabilities", capabilities},
                        {"serverInfo", json::object{{"name", "stet"}, {"version", version()}}}};
  }

  Result<> open_projects(const json::value& params) {
    if (invocation_.arguments.has("DIR")) return {};
    const std::vector<std::string> folders = folders_in(params);
    for (const std::string& folder : folders) {
      Result<> opened = projects_.add(folder, invocation_.run);
      if (opened) continue;
      if (&folder == &folders.front()) return opened;
      // One folder's bad settings do not take the others' remarks away.
      tell(connection_, MessageType::Error, one_line_of(opened.error()));
    }
    return {};
  }

  rpc::Reply hover(const json::value& params) {
    const auto document = buffers_->find(uri_in(params));
    if (!document) return json::value();
    const Client& client = buffers_->settings.client;
    const auto offset = Positions(document->note.text, client.encoding).offset_of(field(params, "position"));
    if (!offset) return rpc::failure(rpc::kInvalidParams, "`position` must have a line and a character");
    return hover_at(*document, *offset, client);
  }

  rpc::Reply code_actions(const json::value& params) {
    const auto document = buffers_->find(uri_in(params));
    if (!document) return json::array();
    const Client& client = buffers_->settings.client;
    const auto span = Positions(document->note.text, client.encoding).span_of(field(params, "range"));
    if (!span) return rpc::failure(rpc::kInvalidParams, "`range` must have a start, and an end that is not before it");
    const std::vector<std::string> only = strings_field(field(params, "context"), "only");
    json::array actions;
    for (json::value& action : actions_at(*document, *span, client)) {
      if (is_wanted_action(action, only)) actions.push_back(std::move(action));
    }
    return actions;
  }

  const frontend::Invocation& invocation_;
  rpc::Connection connection_;
  Projects projects_;
  std::optional<Buffers> buffers_;
  bool shut_down_ = false;
};

}  // namespace

frontend::Command command() {
  return {.name = "lsp",
          .summary = "Serve Gadfly, review findings, locks and edits to an editor",
          .options = {{"DIR", "", "The workspace (default: the editor's project)"},
                      {"--stdio", "", "Accepted for editors that pass it; there is no other transport"}},
          .run = [](const frontend::Invocation& invocation) { return Server(invocation).serve(); },
          .calls_models = true,
          .root_argument = "DIR"};
}

}  // namespace stet::lsp
