// OpenAI's Chat Completions, as llama.cpp, vLLM, OpenRouter and others also speak it.
#include <algorithm>
#include <map>

#include "infra/config/providers.h"
#include "infra/model/wire/wire.h"
#include "infra/system/environment.h"

namespace stet::model {
namespace {

json::object chat_call_json(const ToolCall& call) {
  const json::value& given = call.arguments;
  // Some servers parse the arguments in the history, and fail on broken ones.
  const json::object function{{"name", wire_name(call.name)},
                              {"arguments", given.is_object() ? write_json(given) : "{}"}};
  return {{"id", call.id}, {"type", "function"}, {"function", function}};
}

class ChatReader : public ReplyReader {
 public:
  Attempt<> read_event(const json::value& chunk) override {
    read_usage(field(field(chunk, "x_groq"), "usage"));
    read_usage(field(chunk, "usage"));
    if (array_field(chunk, "choices").empty()) return {};
    const json::value& choice = array_field(chunk, "choices").front();
    STET_TRY(check_for_error(choice));
    read_delta(field(choice, field(choice, "delta").is_object() ? "delta" : "message"));
    if (const auto reason = string_field(choice, "finish_reason"); reason && !reason->empty()) stop_ = *reason;
    return {};
  }

  void read_done() override { ended = true; }

  Attempt<> finish() override {
    json::array calls;
    for (const PartialCall& call : calls_) {
      add_call(json::string(call.id.empty() ? random_hex(9) : call.id), call.name, call.arguments);
      json::object written = chat_call_json(reply.tool_calls.back());
      if (!call.signature.is_null()) written["extra_content"] = call.signature;
      calls.push_back(std::move(written));
    }
    json::object turn{{"role", "assistant"}, {"content", reply.text}, {"tool_calls", std::move(calls)}};
    if (!thinking_.is_null()) turn["reasoning_content"] = std::move(thinking_);
    if (!details_.empty()) turn["reasoning_details"] = std::move(details_);
    reply.native = std::move(turn);
    return set_stop(reply.refusal.empty() ? stop_ : "content_filter", {.done = "stop tool_calls eos eos_token",
                                                                       .cut_off = "length model_length",
                                                                       .refused = "content_filter",
                                                                       .by_chance = "insufficient_system_resource"});
  }

 private:
  struct PartialCall {
    std::string id;
    json::value name;
    json::value arguments;
    json::value signature;
  };

  void read_usage(const json::value& usage) {
    if (!usage.is_object()) return;
    const json::value& details = field(usage, "prompt_tokens_details");
    reply.usage = {token_count(usage, "prompt_tokens"), token_count(usage, "completion_tokens"),
                   std::max(token_count(details, "cached_tokens"), token_count(usage, "prompt_cache_hit_tokens")),
                   token_count(details, "cache_write_tokens"), reported_cost(usage)};
  }

  /// OpenRouter streams a block of thinking in pieces, with its signature last, and must get it back as one.
  void read_detail(const json::value& piece) {
    if (!piece.is_object()) return;
    kept_bytes += write_json(piece).size();
    const auto shares = [&](std::string_view key) { return field(details_.back(), key) == field(piece, key); };
    if (details_.empty() || !shares("type") || !shares("index") || !field(piece, "data").is_null()) {
      details_.push_back(piece);
      return;
    }
    json::object& block = details_.back().get_object();
    for (const auto& member : piece.get_object()) {
      if (member.key() == "text" || member.key() == "summary") {
        grow(block[member.key()], member.value());
      } else if (!member.value().is_null() && member.value() != "") {
        block[member.key()] = member.value();
      }
    }
  }

  void read_delta(const json::value& delta) {
    add_text(field(delta, "content"));
    for (const json::value& part : array_field(delta, "content")) add_text(field(part, "text"));
    grow(thinking_, field(delta, "reasoning_content"));
    for (const json::value& piece : array_field(delta, "reasoning_details")) read_detail(piece);
    const std::string refusal = string_field(delta, "refusal").value_or("");
    reply.refusal += refusal;
    kept_bytes += refusal.size();
    for (const json::value& piece : array_field(delta, "tool_calls")) {
      PartialCall& call = call_for(piece);
      const json::value& function = field(piece, "function");
      if (field(function, "name") != call.name) grow(call.name, field(function, "name"));
      grow(call.arguments, field(function, "arguments"));
      if (field(function, "arguments").is_object()) call.arguments = field(function, "arguments");
      if (field(piece, "extra_content").is_object()) call.signature = field(piece, "extra_content");
    }
  }

  /// Pieces join by index. Some servers give every call the same index, or none, and then an id or a name starts one.
  PartialCall& call_for(const json::value& piece) {
    const auto index = integer_field(piece, "index");
    const std::string id = string_field(piece, "id").value_or("");
    const bool named = !string_field(field(piece, "function"), "name").value_or("").empty();
    const auto [place, first] = places_.try_emplace(index.value_or(0), calls_.size());
    if (first || (named && (id.empty() ? !index : id != calls_[place->second].id))) {
      place->second = calls_.size();
      calls_.push_back({.id = id});
      kept_bytes += sizeof(PartialCall);
    }
    return calls_[place->second];
  }

  std::vector<PartialCall> calls_;
  std::map<std::int64_t, std::size_t> places_;
  json::value thinking_;
  json::array details_;
  std::string stop_;
};

json::array chat_messages(const Request& request) {
  json::array messages;
  if (!request.system.empty()) messages.emplace_back(json::object{{"role", "system"}, {"content", request.system}});
  for (const Message& message : request.messages) {
    for (const ToolResult& result : message.tool_results) {
      messages.emplace_back(
          json::object{{"role", "tool"}, {"tool_call_id", result.call_id}, {"content", result.content}});
    }
    if (returns_whole(message)) {
      messages.push_back(message.native);
    } else if (message.tool_results.empty() || !message.text.empty()) {
      json::object turn{{"role", message.role == Role::User ? "user" : "assistant"}, {"content", message.text}};
      if (!message.tool_calls.empty()) turn["tool_calls"] = json_array(message.tool_calls, chat_call_json);
      messages.push_back(std::move(turn));
    }
  }
  return messages;
}

}  // namespace

WireMessage write_openai_chat(WireCall& call) {
  const Request& request = call.request;
  const bool at_maker = config::is_at_maker(call.provider);
  json::object body{{"model", call.model}, {"messages", chat_messages(request)}};
  if (!request.tools.empty() && call.uses(Feature::Tools)) {
    body["tools"] = json_array(request.tools, [&](const Tool& tool) {
      json::object function = function_json(tool);
      if (is_strict_schema(tool.parameters) && call.uses(Feature::StrictTools)) function["strict"] = true;
      return json::object{{"type", "function"}, {"function", std::move(function)}};
    });
  }
  if (!request.schema.is_null() && call.uses(Feature::Schema)) {
    const json::object format{
        {"name", "reply"}, {"schema", request.schema}, {"strict", is_strict_schema(request.schema)}};
    body["response_format"] = json::object{{"type", "json_schema"}, {"json_schema", format}};
  }
  if (request.max_output_tokens) {
    const bool newer_name = call.uses(Feature::UsualLimitName) == at_maker;
    body[newer_name ? "max_completion_tokens" : "max_tokens"] = *request.max_output_tokens;
  }
  if (request.temperature && call.uses(Feature::Temperature)) body["temperature"] = *request.temperature;
  if (!call.provider.effort.empty() && call.uses(Feature::Effort)) body["reasoning_effort"] = call.provider.effort;
  if (at_maker && call.uses(Feature::Caching)) body["prompt_cache_key"] = cache_key(request);
  if (would_cache_in_vain(call) && call.uses(Feature::Caching)) {
    body["prompt_cache_options"] = json::object{{"mode", "explicit"}};
  }
  if (call.uses(Feature::Stream)) {
    body["stream"] = true;
    if (call.uses(Feature::StreamUsage)) body["stream_options"] = json::object{{"include_usage", true}};
  }
  return {"/chat/completions", std::move(body), std::make_unique<ChatReader>()};
}

}  // namespace stet::model
