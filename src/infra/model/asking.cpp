#include "infra/model/asking.h"

#include <algorithm>

#include "infra/model/meter.h"
#include "infra/model/wire/wire.h"
#include "infra/system/log.h"

namespace stet::model {
namespace {

void add_written_calls(const json::value& value, const std::vector<Tool>& tools, std::vector<ToolCall>& calls) {
  if (value.is_array()) {
    for (const json::value& item : value.get_array()) add_written_calls(item, tools, calls);
  }
  const std::string name = wire_name(string_field(value, "name").value_or(""));
  const json::value& arguments = field(value, field(value, "arguments").is_null() ? "parameters" : "arguments");
  for (const Tool& tool : tools) {
    if (wire_name(tool.name) == name && arguments.is_object()) calls.push_back({"", tool.name, arguments});
  }
}

std::size_t request_tokens(const Request& request) {
  std::size_t tokens = estimate_tokens(request.system);
  for (const Message& message : request.messages) tokens += estimate_tokens(message.text);
  return tokens;
}

}  // namespace

Result<json::value> ask_json(Model& model, const Request& request, const Run& run) {
  auto value = json_in(STET_TRY(model.ask(request, run)).text);
  if (!value) {
    return fail(ErrorKind::Reply, model.info().label() + " gave no valid JSON", "Try again, or try a larger model.");
  }
  return Result<json::value>(std::in_place, std::move(*value));
}

std::size_t prompt_budget(const Model& model, std::size_t wanted) {
  // The rest is for the reply, and for text that has more tokens than the estimate.
  const auto window = model.info().context_window;
  return window ? std::min(wanted, *window * 3 / 5) : wanted;
}

Result<Reply> ask_shrinking(Model& model, std::size_t wanted, const BuildRequest& build, const Run& run) {
  constexpr int kMostShrinks = 5;
  Request request = STET_TRY(build(prompt_budget(model, wanted)));
  for (int shrinks = 0;; ++shrinks) {
    Result<Reply> reply = model.ask(request, run);
    if (reply || reply.error().kind != ErrorKind::Context || shrinks == kMostShrinks) return reply;
    const std::size_t sent = request_tokens(request);
    auto smaller = build(sent / 2);
    if (!smaller || request_tokens(*smaller) >= sent) return reply;
    request = std::move(*smaller);
    log_event("model.shrink", {{"fromTokens", sent}, {"toTokens", request_tokens(request)}});
    if (shrinks == 0) run.notice("The prompt was too long for " + model.info().label() + ", so it gets less context.");
  }
}

std::vector<ToolCall> written_calls(std::string_view text, const std::vector<Tool>& tools) {
  std::vector<ToolCall> calls;
  for (const json::value& each : all_json_in(text)) add_written_calls(each, tools, calls);
  return calls;
}

Result<Reply> run_tool_loop(Model& model, Request request, const ToolHandler& handle, std::size_t most_turns,
                            const Run& run) {
  Usage total{.dollars = 0};
  for (std::size_t turn = 1;; ++turn) {
    Reply reply = STET_TRY(model.ask(request, run));
    add_usage(total, reply.usage);
    reply.usage = total;
    const bool native = !reply.tool_calls.empty();
    if (!native && turn == 1) reply.tool_calls = written_calls(reply.text, request.tools);
    Message results;
    for (const ToolCall& call : reply.tool_calls) {
      const auto outcome =
          call.arguments.is_object() ? handle(call) : fail(ErrorKind::Reply, "the arguments are not a JSON object");
      results.tool_results.push_back({call.id, call.name, outcome ? *outcome : outcome.error().message, !outcome});
    }
    if (!native || turn >= most_turns || std::ranges::none_of(results.tool_results, &ToolResult::is_error))
      return reply;
    request.messages.push_back(reply.as_message());
    request.messages.push_back(std::move(results));
  }
}

}  // namespace stet::model
