// Google's generateContent. It caches repeated prefixes by itself.
#include "core/base/strings.h"
#include "core/base/url.h"
#include "infra/config/address.h"
#include "infra/model/wire/wire.h"

namespace stet::model {
namespace {

class GeminiReader : public ReplyReader {
 public:
  Attempt<> read_event(const json::value& chunk) override {
    if (const json::value& usage = field(chunk, "usageMetadata"); usage.is_object()) {
      reply.usage = {token_count(usage, "promptTokenCount"),
                     token_count(usage, "candidatesTokenCount") + token_count(usage, "thoughtsTokenCount"),
                     token_count(usage, "cachedContentTokenCount")};
    }
    if (const auto reason = string_field(field(chunk, "promptFeedback"), "blockReason")) {
      stop_ = "SAFETY";
      reply.refusal = *reason;
    }
    if (!array_field(chunk, "candidates").empty()) {
      const json::value& candidate = array_field(chunk, "candidates").front();
      for (const json::value& part : array_field(field(candidate, "content"), "parts")) read_part(part);
      stop_ = string_field(candidate, "finishReason").value_or(stop_);
      token_ = string_field(candidate, "continuationToken").value_or(token_);
    }
    ended = !stop_.empty();
    return {};
  }

  /// A proxy that drops `alt=sse` gets the chunks as one list.
  Attempt<> read_whole(const json::value& body) override {
    if (!body.is_array()) return read_event(body);
    for (const json::value& chunk : body.get_array()) {
      STET_TRY(check_for_error(chunk));
      STET_TRY(read_event(chunk));
    }
    return {};
  }

  Attempt<> finish() override {
    reply.native = std::move(parts_);
    if (stop_ == "CONTINUATION") continuation = token_;
    STET_TRY(set_stop(continuation.empty() ? stop_ : "STOP",
                      {.done = "STOP",
                       .cut_off = "MAX_TOKENS CONTINUATION",
                       .refused = "SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII MODEL_ARMOR",
                       .by_chance = "MALFORMED_FUNCTION_CALL"}));
    if (reply.stop == Stop::Refused && reply.refusal.empty()) reply.refusal = stop_;
    return {};
  }

 private:
  void read_part(const json::value& part) {
    if (field(part, "thought") != true) add_text(field(part, "text"));
    if (const json::value& call = field(part, "functionCall"); call.is_object()) {
      add_call(field(call, "id"), field(call, "name"), field(call, "args"));
    }
    if (field(part, "text") == "" && field(part, "thoughtSignature").is_null()) return;
    parts_.push_back(part);
    kept_bytes += write_json(part).size();
  }

  json::array parts_;
  std::string stop_;
  std::string token_;
};

json::value gemini_parts(const Message& message) {
  if (returns_whole(message)) return message.native;
  json::array parts;
  for (const ToolResult& result : message.tool_results) {
    json::object response{{"name", wire_name(result.name)}};
    if (!result.call_id.empty()) response["id"] = result.call_id;
    response["response"].emplace_object()[result.is_error ? "error" : "output"] = result.content;
    parts.emplace_back(json::object{}).get_object()["functionResponse"] = std::move(response);
  }
  if (!message.text.empty() || (parts.empty() && message.tool_calls.empty())) {
    parts.emplace_back(json::object{{"text", message.text.empty() ? "(empty)" : message.text}});
  }
  for (const ToolCall& call : message.tool_calls) {
    parts.emplace_back(json::object{}).get_object()["functionCall"] =
        json::object{{"name", wire_name(call.name)}, {"args", call.arguments}};
  }
  return parts;
}

json::object gemini_generation_config(WireCall& call) {
  const Request& request = call.request;
  json::object config;
  if (!request.schema.is_null() && call.uses(Feature::Schema)) {
    config["responseMimeType"] = "application/json";
    config["responseJsonSchema"] = request.schema;
  }
  if (request.max_output_tokens) config["maxOutputTokens"] = *request.max_output_tokens;
  if (request.temperature && call.uses(Feature::Temperature)) config["temperature"] = *request.temperature;
  if (!call.provider.effort.empty() && call.uses(Feature::Effort)) {
    std::string level = call.provider.effort;
    for (char& c : level) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
    config["thinkingConfig"].emplace_object()["thinkingLevel"] = level;
  }
  return config;
}

}  // namespace

std::string gemini_version(const config::Provider& provider) {
  const std::string& url = provider.base_url;
  return config::is_vertex(provider) || url.ends_with("/v1") || url.ends_with("/v1alpha") ? "" : "/v1beta";
}

std::string gemini_model_name(std::string_view model) {
  return "models/" + url_encoded(model.starts_with("models/") ? model.substr(model.find('/') + 1) : model);
}

WireMessage write_gemini(WireCall& call) {
  const Request& request = call.request;
  json::object body;
  if (!request.system.empty()) {
    body["systemInstruction"].emplace_object()["parts"] = gemini_parts(user_message(request.system));
  }
  body["contents"] = json_array(request.messages, [](const Message& message) {
    return json::object{{"role", message.role == Role::User ? "user" : "model"}, {"parts", gemini_parts(message)}};
  });
  if (!request.tools.empty() && call.uses(Feature::Tools)) {
    json::object tools;
    tools["functionDeclarations"] = json_array(request.tools, [](const Tool& tool) {
      return json::object{
          {"name", wire_name(tool.name)}, {"description", tool.description}, {"parametersJsonSchema", tool.parameters}};
    });
    body["tools"].emplace_array().push_back(std::move(tools));
  }
  if (json::object config = gemini_generation_config(call); !config.empty()) {
    body["generationConfig"] = std::move(config);
  }
  if (!call.continuation.empty()) body["continuationToken"] = call.continuation;
  const char* method = call.uses(Feature::Stream) ? ":streamGenerateContent?alt=sse" : ":generateContent";
  return {gemini_version(call.provider) + "/" + gemini_model_name(call.model) + method, std::move(body),
          std::make_unique<GeminiReader>()};
}

}  // namespace stet::model
