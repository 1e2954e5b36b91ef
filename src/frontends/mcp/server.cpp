// Serves both eras of MCP. A request with a protocol version in its `_meta` is modern, and any other is legacy.
#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/base/version.h"
#include "frontends/mcp/answers.h"
#include "frontends/mcp/command.h"
#include "frontends/mcp/progress.h"
#include "frontends/mcp/tool.h"
#include "frontends/shared/rpc.h"
#include "infra/workspace/workspace.h"

namespace stet::mcp {
namespace {

namespace rpc = frontend::rpc;
using operations::Effect;

constexpr std::string_view kModernVersion = "2026-07-28";
constexpr std::array<std::string_view, 4> kLegacyVersions = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr int kUnsupportedVersion = -32022;

json::object identity() { return {{"name", "stet"}, {"version", version()}}; }
json::object capabilities() { return {{"tools", json::object()}}; }

json::array supported_versions() {
  json::array versions(kLegacyVersions.begin(), kLegacyVersions.end());
  versions.emplace(versions.begin(), kModernVersion);
  return versions;
}

rpc::Reply check_modern(const json::value& meta) {
  const auto requested = string_field(meta, kVersionKey);
  if (requested && requested != kModernVersion) {
    return rpc::failure(kUnsupportedVersion, "unsupported protocol version",
                        json::object{{"supported", supported_versions()}, {"requested", *requested}});
  }
  if (requested && field(meta, kCapabilitiesKey).is_object()) return {};
  return rpc::failure(rpc::kInvalidParams, "_meta lacks " + std::string(requested ? kCapabilitiesKey : kVersionKey));
}

rpc::Reply completed(json::object result, bool modern) {
  if (modern) {
    result["resultType"] = "complete";
    result["_meta"].emplace_object()["io.modelcontextprotocol/serverInfo"] = identity();
  }
  return json::value(std::move(result));
}

/// What a server offers never changes while it runs, but depends on the user's flags.
json::object cacheable(json::object result) {
  result["ttlMs"] = 60'000;
  result["cacheScope"] = "private";
  return result;
}

class Server {
 public:
  explicit Server(const frontend::Invocation& invocation)
      : invocation_(invocation),
        read_only_(invocation.arguments.has("--read-only")),
        agent_{invocation.arguments.all("--keep")},
        connection_({}) {}

  Result<> serve() {
    const auto notification = [this](const rpc::Message& message) {
      if (message.method == "notifications/cancelled") connection_.cancel(field(message.params, "requestId"));
    };
    return connection_.serve({[this](const rpc::Message& message) { return answer(message); }, notification},
                             invocation_.run.stop);
  }

 private:
  rpc::Answer answer(const rpc::Message& request) {
    if (request.method == "initialize") return initialize(request.params);
    const json::value& meta = field(request.params, "_meta");
    const bool modern = request.method == "server/discover" || !field(meta, kVersionKey).is_null() ||
                        !field(meta, kCapabilitiesKey).is_null();
    if (rpc::Reply checked = modern ? check_modern(meta) : rpc::Reply(); !checked) return checked;
    if (request.method == "tools/call") return answer_call(request.params, modern);
    if (request.method == "tools/list") return completed(modern ? cacheable(tool_list()) : tool_list(), modern);
    if (request.method == "ping" && !modern) return rpc::Reply(json::object());
    if (request.method != "server/discover") {
      return rpc::failure(rpc::kMethodNotFound, "there is no method " + shortened(request.method, 100));
    }
    return completed(cacheable({{"supportedVersions", supported_versions()},
                                {"capabilities", capabilities()},
                                {"instructions", instructions()}}),
                     true);
  }

  [[nodiscard]] rpc::Reply initialize(const json::value& params) const {
    const std::string asked = string_field(params, "protocolVersion").value_or("");
    const bool known = std::ranges::count(kLegacyVersions, asked) > 0;
    return json::object{{"protocolVersion", known ? std::string_view(asked) : kLegacyVersions.front()},
                        {"capabilities", capabilities()},
                        {"serverInfo", identity()},
                        {"instructions", instructions()}};
  }

  [[nodiscard]] std::string instructions() const {
    std::string text = "Paths are absolute, or relative to " + invocation_.services.workspace.root().string() + ".";
    if (!agent_.keep.empty()) text += " These files and blocks cannot be changed: " + join(agent_.keep, ", ") + ".";
    return text;
  }

  [[nodiscard]] bool allows(const Tool& tool) const { return !read_only_ || tool.effect != Effect::Writes; }

  [[nodiscard]] json::object tool_list() const {
    json::array listed;
    for (const Tool* tool : all_tools()) {
      if (allows(*tool)) listed.emplace_back(listing_of(*tool));
    }
    return {{"tools", std::move(listed)}};
  }

  rpc::Answer answer_call(const json::value& params, bool modern) {
    const std::string name = string_field(params, "name").value_or("");
    const auto found = std::ranges::find(all_tools(), name, &Tool::name);
    if (found == all_tools().end()) {
      return rpc::failure(rpc::kInvalidParams, "there is no tool \"" + shortened(name, 100) + '"');
    }
    const Tool* tool = *found;
    json::value arguments = field(params, "arguments");
    if (arguments.is_null()) arguments.emplace_object();
    if (!arguments.is_object()) return rpc::failure(rpc::kInvalidParams, "arguments must be an object");
    if (takes_cursor(*tool)) {
      const json::value& cursor = field(arguments, "cursor");
      if (!cursor.is_null() && cursor != "")
        return completed(answers_.result_of(*tool, answers_.rest_at(*tool, cursor)), modern);
      arguments.get_object().erase("cursor");
    }
    // The quick tools answer in the order they were called, so a read sees the edit sent before it.
    if (tool->effect != Effect::Consults) {
      return completed(answers_.result_of(*tool, run_tool(*tool, arguments, invocation_.run)), modern);
    }
    const json::value token = field(field(params, "_meta"), "progressToken");
    return [this, tool, arguments = std::move(arguments), token, modern](const std::stop_token& stop) {
      return completed(answers_.result_of(*tool, consult(*tool, arguments, token, stop)), modern);
    };
  }

  ToolOutcome consult(const Tool& tool, const json::value& arguments, const json::value& token,
                      const std::stop_token& stop) {
    Progress progress(connection_, token, stop);
    const Run run{.stop = stop,
                  .budget = std::make_shared<Budget>(invocation_.run.budget->most_dollars()),
                  .sink = [&](const Event& event) { progress.take(event); }};
    operations::Encoded output = STET_TRY(run_tool(tool, arguments, run));
    if (const auto notices = progress.notices(); !notices.empty())
      output.data.as_object()["notices"] = json_array(notices);
    return output;
  }

  ToolOutcome run_tool(const Tool& tool, const json::value& arguments, const Run& run) {
    if (!allows(tool)) {
      return fail(ErrorKind::Refused, "this server is read-only, so nothing was written",
                  "Ask the user to make the change.");
    }
    return call_tool(tool, arguments, invocation_.services, run, agent_);
  }

  const frontend::Invocation& invocation_;
  bool read_only_;
  operations::Agent agent_;
  Answers answers_;
  rpc::Connection connection_;
};

Result<frontend::Exit> run_server(const frontend::Invocation& invocation) {
  if (invocation.console.interactive()) {
    invocation.console.note(
        "This server speaks MCP on standard input and output, for an agent to start. Ctrl-D ends it.");
  }
  STET_TRY(Server(invocation).serve());
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command command() {
  return {.name = "mcp",
          .summary = "Serve Stet's tools to a coding agent, by the Model Context Protocol",
          .options = {{"DIR", "", "The folder that the agent may work in (default: the workspace)"},
                      {"--read-only", "", "Offer no tool that writes"},
                      {"--keep", "PATTERN", "Allow no change to these files (a glob) or blocks (a heading or symbol)",
                       true}},
          .run = run_server,
          .calls_models = true,
          .root_argument = "DIR",
          .examples = "claude mcp add stet -- stet mcp\nstet mcp ~/project --keep 'tests/**' --keep Licence"};
}

}  // namespace stet::mcp
