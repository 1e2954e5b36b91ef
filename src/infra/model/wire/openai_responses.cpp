// OpenAI's Responses API, with nothing stored on its side.
#include <algorithm>
#include <cstddef>
#include <optional>

#include "infra/model/wire/wire.h"

namespace stet::model {
namespace {

/// A message of any other phase is commentary. It may have the answer's form, and yet say the opposite.
bool is_final_answer(const json::value& item) {
  return field(item, "phase").is_null() || field(item, "phase") == "final_answer";
}

class ResponsesReader : public ReplyReader {
 public:
  explicit ResponsesReader(const WireCall& call)
      : most_output_(call.request.max_output_tokens), window_(call.facts.context_window) {}

  Attempt<> read_event(const json::value& event) override {
    const json::value& type = field(event, "type");
    if (type == "response.output_item.added") in_answer_ = is_final_answer(field(event, "item"));
    if (type == "response.output_text.delta" && in_answer_) add_text(field(event, "delta"));
    if (type == "response.output_item.done") {
      items_.push_back(field(event, "item"));
      kept_bytes += write_json(items_.back()).size();
    }
    if (type != "response.completed" && type != "response.incomplete" && type != "response.failed") return {};
    ended = true;
    return read_whole(field(event, "response"));
  }

  Attempt<> read_whole(const json::value& response) override {
    const json::value& usage = field(response, "usage");
    const json::value& details = field(usage, "input_tokens_details");
    reply.usage = {token_count(usage, "input_tokens"), token_count(usage, "output_tokens"),
                   token_count(details, "cached_tokens"), token_count(details, "cache_write_tokens"),
                   reported_cost(usage)};
    if (!array_field(response, "output").empty()) items_ = array_field(response, "output");
    stop_ = string_field(field(response, "incomplete_details"), "reason")
                .value_or(string_field(response, "status").value_or(""));
    return check_for_error(response);
  }

  Attempt<> finish() override {
    if (!items_.empty()) reply.text.clear();
    for (const json::value& item : items_) {
      if (field(item, "type") == "function_call") {
        add_call(field(item, "call_id"), field(item, "name"), field(item, "arguments"));
      }
      if (field(item, "type") != "message") continue;
      for (const json::value& part : array_field(item, "content")) {
        if (field(part, "type") == "output_text" && is_final_answer(item)) add_text(field(part, "text"));
        if (field(part, "type") != "refusal") continue;
        stop_ = "content_filter";
        reply.refusal = string_field(part, "refusal").value_or("");
      }
    }
    if (stop_ == "completed" && has_run_out()) stop_ = "max_output_tokens";
    const bool only_commented =
        reply.text.empty() && reply.tool_calls.empty() && !std::ranges::all_of(items_, is_final_answer);
    if (only_commented && stop_ == "completed") return std::unexpected(unusable("commentary, and no final answer"));
    reply.native = std::move(items_);
    return set_stop(stop_, {.done = "completed", .cut_off = "max_output_tokens", .refused = "content_filter"});
  }

 private:
  /// llama.cpp calls a reply "completed" even if it stopped at the output limit or at the end of its window.
  [[nodiscard]] bool has_run_out() const {
    const auto written = static_cast<std::size_t>(reply.usage.output_tokens);
    const auto all = written + static_cast<std::size_t>(reply.usage.input_tokens);
    return written == most_output_ || all == window_ || all + 1 == window_;
  }

  std::optional<std::size_t> most_output_;
  std::optional<std::size_t> window_;
  json::array items_;
  std::string stop_;
  bool in_answer_ = true;
};

void add_responses_items(json::array& items, const Message& message) {
  if (returns_whole(message) && message.native.is_array()) {
    items.insert(items.end(), message.native.get_array().begin(), message.native.get_array().end());
    return;
  }
  for (const ToolResult& result : message.tool_results) {
    items.emplace_back(
        json::object{{"type", "function_call_output"}, {"call_id", result.call_id}, {"output", result.content}});
  }
  if (!message.text.empty() || (message.tool_results.empty() && message.tool_calls.empty())) {
    items.emplace_back(
        json::object{{"role", message.role == Role::User ? "user" : "assistant"}, {"content", message.text}});
  }
  for (const ToolCall& call : message.tool_calls) {
    items.emplace_back(json::object{{"type", "function_call"},
                                    {"call_id", call.id},
                                    {"name", wire_name(call.name)},
                                    {"arguments", write_json(call.arguments)}});
  }
}

}  // namespace

WireMessage write_openai_responses(WireCall& call) {
  const Request& request = call.request;
  json::object body{{"model", call.model}, {"store", false}};
  if (!request.system.empty()) body["instructions"] = request.system;
  json::array items;
  for (const Message& message : request.messages) add_responses_items(items, message);
  body["input"] = std::move(items);
  if (!request.tools.empty() && call.uses(Feature::Tools)) {
    body["tools"] = json_array(request.tools, [&](const Tool& tool) {
      json::object entry = function_json(tool);
      entry["type"] = "function";
      entry["strict"] = is_strict_schema(tool.parameters) && call.uses(Feature::StrictTools);
      return entry;
    });
    if (call.uses(Feature::EncryptedReasoning)) {
      body["include"].emplace_array().emplace_back("reasoning.encrypted_content");
    }
  }
  if (!request.schema.is_null() && call.uses(Feature::Schema)) {
    body["text"].emplace_object()["format"] = json::object{{"type", "json_schema"},
                                                           {"name", "reply"},
                                                           {"schema", request.schema},
                                                           {"strict", is_strict_schema(request.schema)}};
  }
  if (request.max_output_tokens) body["max_output_tokens"] = *request.max_output_tokens;
  if (request.temperature && call.uses(Feature::Temperature)) body["temperature"] = *request.temperature;
  if (!call.provider.effort.empty() && call.uses(Feature::Effort)) {
    body["reasoning"].emplace_object()["effort"] = call.provider.effort;
  }
  if (call.uses(Feature::Caching)) body["prompt_cache_key"] = cache_key(request);
  if (would_cache_in_vain(call) && call.uses(Feature::Caching)) {
    body["prompt_cache_options"] = json::object{{"mode", "explicit"}};
  }
  if (call.uses(Feature::Stream)) body["stream"] = true;
  return {"/responses", std::move(body), std::make_unique<ResponsesReader>(call)};
}

}  // namespace stet::model
