// What the wire formats share. Each format is one file that writes a request and reads a reply.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "infra/config/config.h"
#include "infra/model/model.h"
#include "infra/model/wire/failure.h"
#include "infra/model/wire/features.h"

namespace stet::model {

/// One attempt, as a format is asked to write it.
struct WireCall {
  const config::Provider& provider;
  const Request& request;  ///< Its temperature and output limit already include the provider's.
  std::string model;
  config::ModelFacts facts;
  Features dropped;
  Features used;
  std::string continuation;  ///< From the part before, if this attempt continues a reply.

  /// Whether `feature` may be sent. Notes that it was, so that a complaint can be traced to it.
  [[nodiscard]] bool uses(Feature feature);
};

/// Gathers a reply from its events, or from its whole body.
class ReplyReader {
 public:
  virtual ~ReplyReader() = default;
  [[nodiscard]] virtual Attempt<> read_event(const json::value& event) = 0;
  [[nodiscard]] virtual Attempt<> read_whole(const json::value& body) { return read_event(body); }
  /// For `data: [DONE]`.
  virtual void read_done() {}
  /// Called once the reply has ended.
  [[nodiscard]] virtual Attempt<> finish() = 0;

  Reply reply;  ///< Text and usage grow as they arrive. Calls have their wire names.
  bool ended = false;
  std::size_t kept_bytes = 0;  ///< Besides the text.
  std::string continuation;    ///< Set if the reply goes on in a further request.

 protected:
  /// Appends the string `piece`, if it is one, to `target`.
  void grow(json::value& target, const json::value& piece);
  void add_text(const json::value& piece);
  /// `arguments` may be an object or JSON in a string.
  void add_call(const json::value& id, const json::value& name, const json::value& arguments);
  /// A bad reply, after which the next may well be good.
  [[nodiscard]] static Failure unusable(std::string_view reason);
  /// A format's reasons to stop. Each list has spaces between its words.
  struct StopWords {
    std::string_view done;
    std::string_view cut_off;
    std::string_view refused;
    std::string_view by_chance;  ///< The reply is unusable, but the next may not be.
  };
  /// Any other reason makes the reply unusable.
  [[nodiscard]] Attempt<> set_stop(std::string_view reason, const StopWords& words);
};

struct WireMessage {
  std::string path;  ///< Under the base URL.
  json::object body;
  std::unique_ptr<ReplyReader> reader;
};

[[nodiscard]] WireMessage write_anthropic(WireCall& call);
[[nodiscard]] WireMessage write_openai_responses(WireCall& call);
[[nodiscard]] WireMessage write_openai_chat(WireCall& call);
[[nodiscard]] WireMessage write_gemini(WireCall& call);
[[nodiscard]] WireMessage write_ollama(WireCall& call);
/// In the provider's format.
[[nodiscard]] WireMessage write_call(WireCall& call);

/// "/v1beta", or nothing if the base URL has a version.
[[nodiscard]] std::string gemini_version(const config::Provider& provider);
/// "models/ID", safe in a URL.
[[nodiscard]] std::string gemini_model_name(std::string_view model);
[[nodiscard]] std::string wire_name(std::string_view tool_name);
/// Whether servers can enforce it: every object is closed, and requires all its properties.
[[nodiscard]] bool is_strict_schema(const json::value& schema);
/// A tool as both of OpenAI's formats and Ollama's describe it.
[[nodiscard]] json::object function_json(const Tool& tool);
/// The same for requests that share their first tokens.
[[nodiscard]] std::string cache_key(const Request& request);
/// Whether OpenAI would charge for caching a prompt that no later request is likely to start with.
[[nodiscard]] bool would_cache_in_vain(const WireCall& call);
/// In dollars, from the `usage` of OpenAI's formats as OpenRouter and others extend it.
[[nodiscard]] std::optional<double> reported_cost(const json::value& usage);
/// Whether the turn must go back as the provider sent it.
[[nodiscard]] bool returns_whole(const Message& message);
/// 0 if it is absent or absurd.
[[nodiscard]] std::int64_t token_count(const json::value& usage, std::string_view key);

}  // namespace stet::model
