// Anthropic's Messages API.
#include <algorithm>
#include <map>

#include "core/base/strings.h"
#include "infra/model/wire/wire.h"

namespace stet::model {
namespace {

class AnthropicReader : public ReplyReader {
 public:
  Attempt<> read_event(const json::value& event) override {
    const json::value& type = field(event, "type");
    const std::int64_t index = integer_field(event, "index").value_or(0);
    if (type == "message_start") read_totals(field(event, "message"), field(event, "message"));
    if (type == "content_block_start") start_block(index, field(event, "content_block"));
    if (type == "content_block_delta") extend_block(blocks_[index], field(event, "delta"));
    if (type == "message_delta") read_totals(field(event, "delta"), event);
    if (type == "message_stop") ended = true;
    return {};
  }

  Attempt<> read_whole(const json::value& body) override {
    for (const json::value& block : array_field(body, "content")) start_block(std::ssize(blocks_), block);
    read_totals(body, body);
    return {};
  }

  Attempt<> finish() override {
    json::array& turn = reply.native.emplace_array();
    for (auto& [index, block] : blocks_) {
      json::value content = std::move(block.content);
      if (field(content, "type") == "tool_use") {
        add_call(field(content, "id"), field(content, "name"),
                 block.input.is_null() ? field(content, "input") : block.input);
        const json::value& arguments = reply.tool_calls.back().arguments;
        content.get_object()["input"] = arguments.is_object() ? arguments : json::object{};
      }
      // The API refuses to take back an empty text block.
      if (field(content, "type") != "text" || field(content, "text") != "") turn.push_back(std::move(content));
    }
    return set_stop(stop_, {.done = "end_turn stop_sequence tool_use",
                            .cut_off = "max_tokens model_context_window_exceeded",
                            .refused = "refusal",
                            .by_chance = "schema_enforcement_failed"});
  }

 private:
  struct Block {
    json::object content;
    json::value input;  ///< A tool's arguments, as text so far.
  };

  void start_block(std::int64_t index, const json::value& block) {
    if (block.is_object()) blocks_[index].content = block.get_object();
    if (field(block, "type") == "text") add_text(field(block, "text"));
  }

  void extend_block(Block& block, const json::value& delta) {
    add_text(field(delta, "text"));
    grow(block.input, field(delta, "partial_json"));
    for (const std::string_view key : {"text", "thinking", "signature"}) {
      if (field(delta, key).is_string()) grow(block.content[key], field(delta, key));
    }
  }

  /// Counts are cumulative, and a later event may leave some out.
  void read_totals(const json::value& with_stop, const json::value& with_usage) {
    stop_ = string_field(with_stop, "stop_reason").value_or(stop_);
    if (const json::value& details = field(with_stop, "stop_details"); details.is_object()) {
      const auto category = string_field(details, "category");
      reply.refusal =
          trim((category ? "(" + *category + ") " : "") + string_field(details, "explanation").value_or(""));
    }
    const auto raise = [&](std::int64_t& count, std::string_view key) {
      count = std::max(count, token_count(field(with_usage, "usage"), key));
    };
    Usage& usage = reply.usage;
    raise(uncached_, "input_tokens");
    raise(usage.output_tokens, "output_tokens");
    raise(usage.cache_read_tokens, "cache_read_input_tokens");
    raise(usage.cache_write_tokens, "cache_creation_input_tokens");
    usage.input_tokens = uncached_ + usage.cache_read_tokens + usage.cache_write_tokens;
  }

  std::map<std::int64_t, Block> blocks_;
  std::string stop_;
  std::int64_t uncached_ = 0;
};

json::value anthropic_content(const Message& message) {
  if (returns_whole(message)) return message.native;
  if (message.tool_calls.empty() && message.tool_results.empty()) {
    return json::string(is_blank(message.text) ? "(empty)" : message.text);
  }
  json::array blocks;
  for (const ToolResult& result : message.tool_results) {
    blocks.emplace_back(json::object{{"type", "tool_result"},
                                     {"tool_use_id", result.call_id},
                                     {"content", result.content},
                                     {"is_error", result.is_error}});
  }
  if (!is_blank(message.text)) blocks.emplace_back(json::object{{"type", "text"}, {"text", message.text}});
  for (const ToolCall& call : message.tool_calls) {
    blocks.emplace_back(
        json::object{{"type", "tool_use"}, {"id", call.id}, {"name", wire_name(call.name)}, {"input", call.arguments}});
  }
  return blocks;
}

/// The API takes no schema with an open object.
void close_objects(json::value& schema) {
  json::object* object = schema.if_object();
  if (object == nullptr) return;
  if (json::value* items = object->if_contains("items")) close_objects(*items);
  if (!field(schema, "properties").is_object()) return;
  for (auto& property : object->at("properties").get_object()) close_objects(property.value());
  (*object)["additionalProperties"] = false;
}

json::object anthropic_output_config(WireCall& call) {
  json::object config;
  if (json::value schema = call.request.schema; !schema.is_null() && call.uses(Feature::Schema)) {
    close_objects(schema);
    config["format"] = json::object{{"type", "json_schema"}, {"schema", std::move(schema)}};
  }
  if (!call.provider.effort.empty() && call.uses(Feature::Effort)) config["effort"] = call.provider.effort;
  return config;
}

}  // namespace

WireMessage write_anthropic(WireCall& call) {
  const Request& request = call.request;
  const json::object cached{{"type", "ephemeral"}};
  json::object body{{"model", call.model}, {"max_tokens", json_or_null(request.max_output_tokens)}};
  if (!request.system.empty() && call.uses(Feature::Caching)) {
    body["system"].emplace_array().emplace_back(
        json::object{{"type", "text"}, {"text", request.system}, {"cache_control", cached}});
  } else if (!request.system.empty()) {
    body["system"] = request.system;
  }
  body["messages"] = json_array(request.messages, [](const Message& message) {
    return json::object{{"role", message.role == Role::User ? "user" : "assistant"},
                        {"content", anthropic_content(message)}};
  });
  // A write to the cache costs extra, so the turns are cached only once there is a conversation.
  if (request.messages.size() > 1 && call.uses(Feature::Caching)) body["cache_control"] = cached;
  if (!request.tools.empty() && call.uses(Feature::Tools)) {
    body["tools"] = json_array(request.tools, [&](const Tool& tool) {
      json::object entry{
          {"name", wire_name(tool.name)}, {"description", tool.description}, {"input_schema", tool.parameters}};
      if (is_strict_schema(tool.parameters) && call.uses(Feature::StrictTools)) entry["strict"] = true;
      return entry;
    });
  }
  if (json::object config = anthropic_output_config(call); !config.empty()) body["output_config"] = std::move(config);
  if (request.temperature && call.uses(Feature::Temperature)) body["temperature"] = *request.temperature;
  if (call.uses(Feature::Stream)) body["stream"] = true;
  return {"/v1/messages", std::move(body), std::make_unique<AnthropicReader>()};
}

}  // namespace stet::model
