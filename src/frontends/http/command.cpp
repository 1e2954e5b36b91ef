#include "frontends/http/command.h"

#include <fmt/format.h>

#include <cstdint>
#include <limits>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/base/url.h"
#include "frontends/http/api.h"
#include "frontends/http/url.h"
#include "infra/model/models.h"
#include "infra/system/environment.h"
#include "infra/workspace/workspace.h"

namespace stet::http {
namespace {

/// A steady port keeps the browser's unsaved drafts within reach after a restart.
constexpr std::uint16_t kUsualPort = 7838;
constexpr std::string_view kLoopback = "127.0.0.1";
constexpr std::size_t kShortestSharedToken = 16;

struct ServeOptions {
  std::string address;
  std::optional<std::uint16_t> port;
  std::vector<std::string> hosts;
  std::string token;
  bool shared = false;  ///< Others may reach it.
};

Result<> check_sharing(const ServeOptions& options) {
  if (options.hosts.empty()) {
    return fail(ErrorKind::Usage, "--host needs the names by which clients reach this server",
                "Give each with --allow-host, as in --allow-host stet.example.com.");
  }
  if (options.token.size() < kShortestSharedToken) {
    return fail(ErrorKind::Usage,
                fmt::format("a shared server needs a fixed token of at least {} characters", kShortestSharedToken),
                "Set STET_TOKEN, for instance to the output of `openssl rand -hex 24`.");
  }
  return {};
}

Result<ServeOptions> read_serve_options(const frontend::Arguments& arguments) {
  ServeOptions options{.address = arguments.text("--host")};
  if (options.address.empty() || options.address == "localhost") options.address = kLoopback;
  if (const auto port = STET_TRY(arguments.count("--port"))) {
    if (*port > std::numeric_limits<std::uint16_t>::max()) {
      return fail(ErrorKind::Usage, "--port must be at most 65535", "Use 0 for any free port.");
    }
    options.port = static_cast<std::uint16_t>(*port);
  }
  for (const std::string& host : arguments.all("--allow-host")) {
    if (host.empty() || host.find_first_of("/*, ") != std::string::npos) {
      return fail(ErrorKind::Usage, fmt::format("--allow-host takes one host name, not \"{}\"", host),
                  "Write it as in stet.example.com, and repeat the option for each name.");
    }
    options.hosts.push_back(host_without_port(host));
  }
  options.token = trim(environment_variable("STET_TOKEN").value_or(""));
  options.shared = !options.hosts.empty() || (options.address != kLoopback && options.address != "::1");
  if (options.shared) STET_TRY(check_sharing(options));
  if (options.token.empty()) options.token = random_hex(32);
  return options;
}

Result<std::unique_ptr<Listener>> start_listening(const ServeOptions& options) {
  const std::uint16_t port = options.port.value_or(kUsualPort);
  auto listener = Listener::open(options.address, port);
  if (!listener && listener.error() == std::errc::address_in_use && !options.port && !options.shared) {
    listener = Listener::open(options.address, 0);
  }
  if (listener) return std::move(*listener);
  if (listener.error() == std::errc::invalid_argument) {
    return fail(ErrorKind::Usage, fmt::format("--host takes an IP address, not \"{}\"", options.address),
                "Use 0.0.0.0 for every interface, and give names with --allow-host.");
  }
  return fail(
      ErrorKind::Io,
      fmt::format("cannot listen on {} port {}: {}", options.address, port, to_lower(listener.error().message())),
      "Choose another with --port; 0 takes any free one.");
}

/// A shared server's output goes to logs, so its token stays out.
std::string url_of(const ServeOptions& options, std::uint16_t port) {
  if (options.shared) return fmt::format("http://{}:{}/", options.hosts.front(), port);
  return fmt::format("http://{}:{}/?token={}", options.address == kLoopback ? kLoopback : "[::1]", port,
                     url_encoded(options.token));
}

void announce(const frontend::Invocation& invocation, const std::string& url) {
  if (invocation.json) {
    invocation.console.json(json::object{{"url", url}});
  } else {
    invocation.console.line(url, frontend::Style::Bold);
  }
  invocation.console.note(
      fmt::format("Serving {}. Open the address above; Ctrl-C stops.", invocation.services.workspace.root().string()));
  model::Models& models = invocation.services.models;
  if (models.main() == nullptr && !models.builtin_was_asked_for()) {
    invocation.console.note(fmt::format("No model is set, so built-in rules answer. {}", model::kHowToSetAModel),
                            frontend::Style::Dim);
  }
}

Result<frontend::Exit> serve(const frontend::Invocation& invocation) {
  const ServeOptions options = STET_TRY(read_serve_options(invocation.arguments));
  const auto listener = STET_TRY(start_listening(options));
  Api api(invocation.services, Access(options.token, options.hosts), invocation.run);
  announce(invocation, url_of(options, listener->port()));
  listener->serve(api, limits::kMessageBytes, invocation.run.stop);
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command command() {
  return {
      .name = "serve",
      .summary = "Open a folder in the web editor, and serve the HTTP API",
      .options = {{"DIR", "", "The folder to serve; by default, the workspace"},
                  {"--port", "N", "The port; by default 7838, or a free one if that is taken"},
                  {"--host", "ADDRESS", "Listen on this IP address; needs STET_TOKEN and --allow-host"},
                  {.names = "--allow-host", .value = "NAME", .help = "A host name to answer to", .repeats = true}},
      .run = serve,
      .calls_models = true,
      .root_argument = "DIR",
      .examples = "stet serve notes\nSTET_TOKEN=$TEAM_TOKEN stet serve --host 0.0.0.0 --allow-host stet.example.com",
  };
}

}  // namespace stet::http
