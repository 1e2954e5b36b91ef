// Ollama's own chat route. Left to itself it cuts a long prompt to its window and answers as if it had read it all.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/base/strings.h"
#include "infra/model/wire/wire.h"

namespace stet::model {
namespace {

struct PromptSize {
  std::size_t bytes = 0;
  std::size_t words = 0;  ///< No tokenizer makes many fewer tokens than this.

  void add(std::string_view text) {
    bytes += text.size();
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (!is_space(text[i]) && (i == 0 || is_space(text[i - 1]) || (is_alnum(text[i]) && text[i - 1] == '.'))) ++words;
    }
  }
};

PromptSize prompt_size(const json::array& messages) {
  PromptSize size;
  for (const json::value& message : messages) size.add(string_field(message, "content").value_or(""));
  return size;
}

class OllamaReader : public ReplyReader {
 public:
  OllamaReader(PromptSize sent, std::size_t window) : sent_(sent), window_(window) {}

  Attempt<> read_event(const json::value& line) override {
    const json::value& message = field(line, "message");
    add_text(field(message, "content"));
    grow(thinking_, field(message, "thinking"));
    for (const json::value& call : array_field(message, "tool_calls")) {
      add_call(field(call, "id"), field(field(call, "function"), "name"), field(field(call, "function"), "arguments"));
      calls_.push_back(call);
      kept_bytes += write_json(call).size();
    }
    if (field(line, "done") != true) return {};
    ended = true;
    stop_ = string_field(line, "done_reason").value_or("stop");
    reply.usage = {token_count(line, "prompt_eval_count"), token_count(line, "eval_count"),
                   token_count(line, "prompt_eval_cached_count")};
    return {};
  }

  Attempt<> finish() override {
    if (prompt_was_cut()) {
      return fail(ErrorKind::Context, fmt::format("the server read only {} tokens of a prompt of about {}",
                                                  reply.usage.input_tokens, sent_.bytes / 4));
    }
    json::object turn{{"role", "assistant"}, {"content", reply.text}, {"tool_calls", std::move(calls_)}};
    if (!thinking_.is_null()) turn["thinking"] = std::move(thinking_);
    reply.native = std::move(turn);
    return set_stop(stop_, {.done = "stop", .cut_off = "length"});
  }

 private:
  /// Older servers ignore `truncate: false`. They cut to the window exactly, or to about half of it.
  [[nodiscard]] bool prompt_was_cut() const {
    constexpr std::size_t kSmallestWindow = 2048;
    const auto read = static_cast<std::size_t>(reply.usage.input_tokens);
    const auto cached = static_cast<std::size_t>(reply.usage.cache_read_tokens);
    if (read >= window_) return true;
    if (read == 0 || sent_.bytes / 4 < kSmallestWindow) return false;
    const bool fills_a_window = read >= kSmallestWindow && std::has_single_bit(read) && sent_.bytes / 4 > read;
    return fills_a_window || read + cached < sent_.words * 9 / 10;
  }

  PromptSize sent_;
  std::size_t window_;
  json::array calls_;
  json::value thinking_;
  std::string stop_;
};

json::object ollama_call_json(const ToolCall& call) {
  json::object entry;
  entry["function"] = json::object{{"name", wire_name(call.name)}, {"arguments", call.arguments}};
  return entry;
}

json::array ollama_messages(const Request& request) {
  json::array messages;
  if (!request.system.empty()) messages.emplace_back(json::object{{"role", "system"}, {"content", request.system}});
  for (const Message& message : request.messages) {
    for (const ToolResult& result : message.tool_results) {
      messages.emplace_back(
          json::object{{"role", "tool"}, {"tool_name", wire_name(result.name)}, {"content", result.content}});
    }
    if (returns_whole(message)) {
      messages.push_back(message.native);
    } else if (message.tool_results.empty() || !message.text.empty()) {
      json::object turn{{"role", message.role == Role::User ? "user" : "assistant"}, {"content", message.text}};
      if (!message.tool_calls.empty()) turn["tool_calls"] = json_array(message.tool_calls, ollama_call_json);
      messages.push_back(std::move(turn));
    }
  }
  return messages;
}

/// Ollama loads the model again whenever the window changes, so there are only a few sizes.
std::size_t ollama_window(const WireCall& call, const json::object& body) {
  constexpr std::size_t kSmallest = 8192;
  constexpr std::size_t kRoomForReply = 4096;
  if (call.facts.context_window) return *call.facts.context_window;
  const std::size_t room = std::min(call.request.max_output_tokens.value_or(kRoomForReply), 4 * kRoomForReply);
  return std::max(kSmallest, std::bit_ceil(write_json(body).size() / 3 + room));
}

}  // namespace

WireMessage write_ollama(WireCall& call) {
  const Request& request = call.request;
  json::array messages = ollama_messages(request);
  const PromptSize size = prompt_size(messages);
  json::object body{{"model", call.model},
                    {"messages", std::move(messages)},
                    {"stream", call.uses(Feature::Stream)},
                    {"truncate", false},
                    {"shift", false}};
  if (!request.tools.empty() && call.uses(Feature::Tools)) {
    body["tools"] = json_array(request.tools, [](const Tool& tool) {
      return json::object{{"type", "function"}, {"function", function_json(tool)}};
    });
  }
  if (!request.schema.is_null() && call.uses(Feature::Schema)) body["format"] = request.schema;
  if (const std::string& effort = call.provider.effort; !effort.empty() && call.uses(Feature::Effort)) {
    body["think"] = effort == "none" ? json::value(false) : json::value(effort);
  }
  const std::size_t window = ollama_window(call, body);
  json::object options{{"num_ctx", window}};
  if (request.max_output_tokens) options["num_predict"] = *request.max_output_tokens;
  if (request.temperature && call.uses(Feature::Temperature)) options["temperature"] = *request.temperature;
  body["options"] = std::move(options);
  return {"/api/chat", std::move(body), std::make_unique<OllamaReader>(size, window)};
}

}  // namespace stet::model
