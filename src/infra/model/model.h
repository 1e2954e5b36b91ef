// The one interface to a language model, whatever its wire format.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enums.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "infra/system/run.h"

namespace stet::model {

/// A rough count, for budgets: bytes / 4.
constexpr std::size_t estimate_tokens(std::string_view text) { return (text.size() + 3) / 4; }

struct ToolCall {
  std::string id;
  std::string name;       ///< As the Tool was named, dots included.
  json::value arguments;  ///< An object; or the raw string, if the model wrote invalid JSON.
};

struct ToolResult {
  std::string call_id;
  std::string name;
  std::string content;
  bool is_error = false;
};

enum class Role { User, Assistant };

struct Message {
  Role role = Role::User;
  std::string text;
  std::vector<ToolCall> tool_calls;      ///< In an assistant's turn.
  std::vector<ToolResult> tool_results;  ///< In a user's turn.
  json::value native;                    ///< The turn as the provider sent it, with its thinking and signatures.
};
[[nodiscard]] Message user_message(std::string text);
[[nodiscard]] Message assistant_message(std::string text);

/// Schemas suit every provider if they use only `type`, `properties`, `required`, `items`, `enum` and `description`.
/// One whose objects all require every property and have `additionalProperties: false` is enforced by the server.
struct Tool {
  std::string name;  ///< A dot becomes an underscore on the wire.
  std::string description;
  json::value parameters;  ///< The JSON Schema of an object.
};

struct Request {
  std::string purpose;  ///< For the usage record: "triage", "generate", "review".
  std::string system;
  std::vector<Message> messages;  ///< Ends on a user's turn. Secrets are already masked.
  std::vector<Tool> tools;        ///< Offered, never forced.
  json::value schema;             ///< Asks for JSON of this shape; null for free text. Read it with json_in().
  /// Added to `system` when the server has no tools or no structured output, and so is asked without them: how to
  /// answer in plain text. If empty, the schemas themselves are shown.
  std::string plain_instructions;
  std::optional<std::size_t> max_output_tokens;  ///< Thinking spends it too, so leave it unset unless the user set it.
  std::optional<double> temperature;
  /// Receives the text as it arrives. Once it has had any, a failure is no longer retried.
  std::function<void(std::string_view)> on_text;
};

enum class Stop { Done, Tool, Truncated, Refused };
BOOST_DESCRIBE_ENUM(Stop, Done, Tool, Truncated, Refused)

struct Usage {
  std::int64_t input_tokens = 0;   ///< With those read from and written to the cache.
  std::int64_t output_tokens = 0;  ///< With thinking.
  std::int64_t cache_read_tokens = 0;
  std::int64_t cache_write_tokens = 0;
  std::optional<double> dollars;  ///< As the provider reports it, or else by its prices. Nothing if unpriced.
};

struct Reply {
  std::string text;  ///< Without thinking.
  std::vector<ToolCall> tool_calls;
  Stop stop = Stop::Done;
  Usage usage;
  std::string model;  ///< The id that was asked.
  json::value native;
  std::string refusal;          ///< Why it was refused, if the provider says.
  bool short_of_money = false;  ///< The cost limit lowered its output limit.

  /// This reply as a turn of the history.
  [[nodiscard]] Message as_message() const;
};

struct ModelInfo {
  std::string provider;                       ///< Its name in the config.
  std::string family;                         ///< "anthropic", "openai", "gemini" or "ollama", by wire format.
  std::string model;                          ///< Empty if the server is left to choose.
  bool hosted = true;                         ///< False when the server is on this machine.
  std::optional<std::size_t> context_window;  ///< In tokens, if known.

  /// "provider/model", to show.
  [[nodiscard]] std::string label() const;
};

/// Safe to share between threads. A call retries what is worth it, keeps to the Run's deadline and budget, and
/// records its usage. It fails with Auth, Model, Context, Rate, Quota, Request, Server, Network, Reply, Budget or
/// Cancelled.
class Model {
 public:
  virtual ~Model() = default;
  [[nodiscard]] virtual const ModelInfo& info() const = 0;
  /// In dollars; nothing for an unpriced model.
  [[nodiscard]] virtual std::optional<double> estimate_cost(std::size_t input_tokens,
                                                            std::size_t output_tokens) const = 0;
  /// Whatever the model said, however it stopped. Jobs call ask().
  [[nodiscard]] virtual Result<Reply> send(const Request& request, const Run& run) = 0;

  /// A finished answer: a reply that was cut off or refused is an error (Reply).
  [[nodiscard]] Result<Reply> ask(const Request& request, const Run& run);
};

/// Fails (Reply) if `reply` was cut off or refused.
[[nodiscard]] Result<> check_finished(const Reply& reply, const ModelInfo& model);

using Embedding = std::vector<float>;

/// Safe to share between threads.
class Embedder {
 public:
  virtual ~Embedder() = default;
  /// Vectors can be compared only if they were made under the same label().
  [[nodiscard]] virtual const ModelInfo& info() const = 0;
  /// A vector of length 1 for each text, in order. Sends them in batches, and shortens one that is too long.
  [[nodiscard]] virtual Result<std::vector<Embedding>> embed(const std::vector<std::string>& texts, const Run& run) = 0;
};

}  // namespace stet::model
