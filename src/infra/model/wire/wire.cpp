#include "infra/model/wire/wire.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"

namespace stet::model {
namespace {

std::string text_or_empty(const json::value& value) { return value.is_string() ? std::string(value.get_string()) : ""; }

json::value read_arguments(const json::value& arguments) {
  if (!arguments.is_string() && !arguments.is_null()) return arguments;
  const std::string text = text_or_empty(arguments);
  return is_blank(text) ? json::object{} : parse_json(text, JsonSyntax::Lenient).value_or(arguments);
}

}  // namespace

bool WireCall::uses(Feature feature) {
  if (dropped.has(feature)) return false;
  used.add(feature);
  return true;
}

void ReplyReader::grow(json::value& target, const json::value& piece) {
  if (!piece.is_string()) return;
  if (!target.is_string()) target.emplace_string();
  target.get_string().append(piece.get_string());
  kept_bytes += piece.get_string().size();
}

void ReplyReader::add_text(const json::value& piece) { reply.text += text_or_empty(piece); }

void ReplyReader::add_call(const json::value& id, const json::value& name, const json::value& arguments) {
  reply.tool_calls.push_back({text_or_empty(id), text_or_empty(name), read_arguments(arguments)});
}

Failure ReplyReader::unusable(std::string_view reason) {
  Failure failure(Error{ErrorKind::Reply, fmt::format("the reply is unusable ({})", reason)});
  failure.may_pass = true;
  return failure;
}

Attempt<> ReplyReader::set_stop(std::string_view reason, const StopWords& words) {
  if (is_among(reason, words.done)) {
    reply.stop = reply.tool_calls.empty() ? Stop::Done : Stop::Tool;
  } else if (is_among(reason, words.cut_off)) {
    reply.stop = Stop::Truncated;
  } else if (is_among(reason, words.refused)) {
    reply.stop = Stop::Refused;
  } else if (is_among(reason, words.by_chance)) {
    return std::unexpected(unusable(reason));
  } else if (reason.empty()) {
    return fail(ErrorKind::Reply, "the reply does not say that it is finished",
                "Check the provider's api and baseUrl.");
  } else {
    return fail(ErrorKind::Reply, fmt::format("the reply stopped unfinished ({})", shortened(reason, 60)),
                "Try again.");
  }
  return {};
}

WireMessage write_call(WireCall& call) {
  switch (*call.provider.api) {
    case config::Api::Anthropic:
      return write_anthropic(call);
    case config::Api::Gemini:
      return write_gemini(call);
    case config::Api::Ollama:
      return write_ollama(call);
    case config::Api::OpenAiResponses:
      // OPENAI_BASE_URL often points at a compatible server, which may have only the older route.
      if (call.uses(Feature::ResponsesRoute)) return write_openai_responses(call);
      break;
    case config::Api::OpenAiChat:
      break;
  }
  return write_openai_chat(call);
}

std::string wire_name(std::string_view tool_name) { return replace_all(tool_name, ".", "_"); }

bool is_strict_schema(const json::value& schema) {
  if (!schema.is_object()) return false;
  for (const auto& entry : schema.get_object()) {
    if (!is_among(entry.key(), "type properties required items enum description additionalProperties")) return false;
  }
  if (!field(schema, "items").is_null()) return is_strict_schema(field(schema, "items"));
  const json::object* properties = field(schema, "properties").if_object();
  if (properties == nullptr) return field(schema, "type") != "object" && field(schema, "type") != "array";
  return field(schema, "additionalProperties") == false &&
         array_field(schema, "required").size() == properties->size() &&
         std::ranges::all_of(*properties, [](const auto& entry) { return is_strict_schema(entry.value()); });
}

json::object function_json(const Tool& tool) {
  return {{"name", wire_name(tool.name)}, {"description", tool.description}, {"parameters", tool.parameters}};
}

std::string cache_key(const Request& request) { return "stet-" + hash_hex(request.system); }

bool would_cache_in_vain(const WireCall& call) {
  return call.request.messages.size() == 1 && call.model.contains("gpt-") && call.facts.cache_write > call.facts.input;
}

std::optional<double> reported_cost(const json::value& usage) {
  constexpr double kAbsurd = 1e6;
  auto cost = number_field(usage, "cost");
  // With a key of the user's own for the model's maker, `cost` is only the router's fee.
  if (cost && field(usage, "is_byok") == true) {
    *cost += number_field(field(usage, "cost_details"), "upstream_inference_cost").value_or(0);
  }
  return cost && *cost >= 0 && *cost < kAbsurd ? cost : std::nullopt;
}

bool returns_whole(const Message& message) { return !message.tool_calls.empty() && !message.native.is_null(); }

std::int64_t token_count(const json::value& usage, std::string_view key) {
  const std::int64_t count = integer_field(usage, key).value_or(0);
  return count > 0 && count < 1'000'000'000 ? count : 0;
}

}  // namespace stet::model
