#include "frontends/lsp/server.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/base/version.h"
#include "frontends/lsp/commands.h"
#include "frontends/shared/project.h"
#include "infra/system/files.h"
#include "jobs/gadfly/gadfly.h"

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

bool is_wanted_action(const json::value& action, const std::vector<std::string>& only) {
  const std::string kind = string_field(action, "kind").value_or("");
  return only.empty() || std::ranges::any_of(only, [&](const std::string& wanted) { return kind.starts_with(wanted); });
}

class Server {
 public:
  explicit Server(const frontend::Invocation& invocation)
      : invocation_(invocation), connection_({.framing = rpc::Framing::ContentLength, .answers_cancelled = true}) {}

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
    if (method == "textDocument/didClose") buffers_->close(uri_in(message.params));
  }

  static std::string uri_in(const json::value& params) {
    return string_field(field(params, "textDocument"), "uri").value_or("");
  }

  rpc::Reply initialize(const json::value& params) {
    if (buffers_) return rpc::failure(rpc::kInvalidRequest, "the server is initialized already");
    if (const Result<> opened = open_project(params); !opened) {
      return rpc::failure(rpc::kInternalError, one_line_of(opened.error()));
    }
    const Services& services = project_ ? project_->services() : invocation_.services;
    const json::value& options = field(params, "initializationOptions");
    // A key in the environment is no consent to send every note that is opened to a hosted model.
    const gadfly::Critic critic = gadfly::critic_of(services);
    const bool may_send =
        bool_field(options, "gadflyModel").value_or(!critic.hosted || invocation_.arguments.has("--provider"));
    const Client client = client_of(params);
    buffers_.emplace(
        services, connection_,
        Buffers::Settings{client, bool_field(options, "gadfly").value_or(true), critic.uses_model && may_send});

    json::object capabilities{
        {"positionEncoding", name_of(client.encoding)}, {"hoverProvider", true}, {"codeActionProvider", true}};
    capabilities["textDocumentSync"] = {{"openClose", true}, {"change", 2}, {"save", true}};
    capabilities["executeCommandProvider"].emplace_object()["commands"] = command_names();
    return json::object{{"capabilities", capabilities},
                        {"serverInfo", json::object{{"name", "stet"}, {"version", version()}}}};
  }

  Result<> open_project(const json::value& params) {
    const json::array& folders = array_field(params, "workspaceFolders");
    const auto uri = folders.empty() ? string_field(params, "rootUri") : string_field(folders.front(), "uri");
    const auto folder = path_of_uri(uri.value_or(""));
    if (std::error_code ignored;
        !folder || invocation_.arguments.has("DIR") || !std::filesystem::is_directory(*folder, ignored)) {
      return {};
    }
    config::Sources sources = invocation_.services.config.sources;
    sources.root = real_path(workspace::Workspace::root_around(*folder));
    if (sources.root == invocation_.services.workspace.root()) return {};
    project_ = STET_TRY(frontend::Project::open(std::move(sources), invocation_.run));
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
  std::unique_ptr<frontend::Project> project_;  ///< The editor's, if Stet was started in another.
  std::optional<Buffers> buffers_;
  bool shut_down_ = false;
};

}  // namespace

frontend::Command command() {
  return {.name = "lsp",
          .summary = "Serve Gadfly, review findings and directives to an editor",
          .options = {{"DIR", "", "The workspace (default: the editor's project)"},
                      {"--stdio", "", "Accepted for editors that pass it; there is no other transport"}},
          .run = [](const frontend::Invocation& invocation) { return Server(invocation).serve(); },
          .calls_models = true,
          .root_argument = "DIR"};
}

}  // namespace stet::lsp
