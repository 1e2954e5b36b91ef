#include <mutex>
#include <utility>

#include "core/base/strings.h"
#include "core/base/url.h"
#include "infra/config/providers.h"
#include "infra/model/endpoint.h"
#include "infra/model/meter.h"
#include "infra/model/output_limit.h"
#include "infra/model/remote.h"
#include "infra/model/wire/reception.h"
#include "infra/system/log.h"

namespace stet::model {
namespace {

/// A server that reports no usage still did the work.
Usage reported_or_estimated(const Reply& reply, std::size_t request_bytes, bool abandoned) {
  Usage usage = reply.usage;
  std::size_t written = estimate_tokens(reply.text);
  for (const ToolCall& call : reply.tool_calls) written += estimate_tokens(write_json(call.arguments));
  if (usage.input_tokens == 0 && (written > 0 || abandoned)) {
    usage.input_tokens = static_cast<std::int64_t>(request_bytes / 4);
  }
  if (usage.output_tokens == 0) usage.output_tokens = static_cast<std::int64_t>(written);
  return usage;
}

/// One request and its response.
Attempt<Reply> exchange(HttpRequest http, const Request& request, ReplyReader& reader, const Run& run) {
  Reception reception(request, reader);
  Attempt<> received;
  http.on_body = [&](const HttpResponse& head, std::string_view piece) -> Result<> {
    received = reception.feed(piece, head.header("content-type").value_or(""));
    return received ? Result<>() : std::unexpected(received.error().error);
  };
  const auto response = http_fetch(http, run);
  const bool broke_after_end = !response && response.error().kind == ErrorKind::Network && reader.ended;
  if (received && !response && !broke_after_end) received = std::unexpected(response.error());
  if (response && response->status / 100 != 2) received = std::unexpected(failure_of(*response));

  Attempt<Reply> reply = received ? reception.finish() : std::unexpected(received.error());
  if (!reply && reception.has_shown_text()) {
    // What the user has seen cannot be taken back, so nothing is asked again.
    reply.error().may_pass = false;
    reply.error().wording.clear();
  }
  return reply;
}

/// Ollama drops a call that it cannot parse, or whose tool it does not know, and leaves only the count of its tokens.
bool has_lost_its_call(const Request& request, const Reply& reply) {
  constexpr std::int64_t kShortestCall = 8;
  return !request.tools.empty() && request.messages.back().tool_results.empty() && reply.stop == Stop::Done &&
         is_blank(reply.text) && reply.usage.output_tokens >= kShortestCall;
}

/// It counts as a rejection of tools, so the model is asked again in plain text.
Failure lost_call() {
  Failure failure(Error{ErrorKind::Request, "the server dropped the model's tool call"});
  failure.wording = "tool";
  return failure;
}

/// Adds to a reply the part that continues it.
void continue_reply(Reply& reply, Reply part) {
  part.text.insert(0, reply.text);
  part.tool_calls.insert(part.tool_calls.begin(), reply.tool_calls.begin(), reply.tool_calls.end());
  if (const json::array* earlier = reply.native.if_array(); earlier != nullptr && part.native.is_array()) {
    part.native.get_array().insert(part.native.get_array().begin(), earlier->begin(), earlier->end());
  }
  if (part.stop == Stop::Done && !part.tool_calls.empty()) part.stop = Stop::Tool;
  reply = std::move(part);
}

class RemoteModel : public Model {
 public:
  RemoteModel(const config::Config& config, const config::Provider& provider, store::Store& store, std::string id)
      : config_(config),
        provider_(provider),
        store_(store),
        endpoint_(config, provider),
        info_(describe_model(config, provider, std::move(id))) {
    learnt_.id = info_.model;
    if (!provider.tools) learnt_.dropped.add(Feature::Tools);
    if (!provider.structured_output) learnt_.dropped.add(Feature::Schema);
    if (provider.api == config::Api::Ollama) learnt_.dropped.add(Feature::SchemaWithTools);
    if (!provider.stream) learnt_.dropped.add(Feature::Stream);
  }

  [[nodiscard]] const ModelInfo& info() const override { return info_; }

  [[nodiscard]] std::optional<double> estimate_cost(std::size_t input_tokens,
                                                    std::size_t output_tokens) const override {
    return look_up_model(config_, provider_.name, info_.model)
        .cost_of({static_cast<std::int64_t>(input_tokens), static_cast<std::int64_t>(output_tokens)});
  }

  Result<Reply> send(const Request& request, const Run& run) override {
    Knowledge known = learnt();
    if (known.id.empty()) known.id = STET_TRY(endpoint_.pick_model(false, run));
    Meter meter(config_, store_, describe_model(config_, provider_, known.id), request.purpose, run);
    Reply reply;
    const Result<> done = gather(reply, request, known, meter, run);
    reply.usage = meter.close(done ? name_of(reply.stop) : name_of(done.error().kind));
    if (!done) return std::unexpected(done.error());
    reply.model = known.id;
    reply.refusal = endpoint_.quoted(std::move(reply.refusal));
    if (known.lasting) learn(std::move(known));
    return reply;
  }

 private:
  /// What earlier calls found out about the server.
  struct Knowledge {
    std::string id;
    Features dropped;
    std::optional<std::size_t> largest_output;
    bool lasting = true;  ///< False if something was given up over one bad reply or one long prompt.
  };

  /// What one attempt asked for, and what the server left for the next.
  struct Exchanged {
    Features used;
    OutputLimit limit;
    std::string continuation;
  };

  Knowledge learnt() {
    const std::scoped_lock lock(mutex_);
    return learnt_;
  }

  void learn(Knowledge known) {
    const std::scoped_lock lock(mutex_);
    learnt_ = std::move(known);
  }

  /// A long reply may come in several parts, each a request of its own.
  Result<> gather(Reply& reply, const Request& request, Knowledge& known, Meter& meter, const Run& run) {
    constexpr std::size_t kMostParts = 32;
    std::string continuation;
    for (std::size_t parts = 0; parts < kMostParts; ++parts) {
      STET_TRY(endpoint_.persist(known.id, run, [&](const Run& limited) -> Attempt<> {
        continue_reply(reply, STET_TRY(negotiate(request, continuation, known, meter, limited)));
        return {};
      }));
      if (continuation.empty()) return {};
    }
    reply.stop = Stop::Truncated;
    return {};
  }

  /// Asks again without each thing that the server rejects. On success, `continuation` is that of the next part.
  Attempt<Reply> negotiate(const Request& request, std::string& continuation, Knowledge& known, Meter& meter,
                           const Run& run) {
    while (true) {
      Exchanged exchanged{.continuation = continuation};
      Attempt<Reply> reply = attempt(in_plain_words(request, known.dropped), known, exchanged, meter, run);
      if (reply) {
        continuation = std::move(exchanged.continuation);
        return reply;
      }
      const Failure& failure = reply.error();
      if (const auto smaller = smaller_limit(exchanged.limit, failure)) {
        log_event("model.fallback", {{"provider", provider_.name}, {"without", "a large output limit"}});
        known.largest_output = smaller;
        if (failure.error.kind != ErrorKind::Request) known.lasting = false;
        continue;
      }
      auto rejected = rejected_feature(failure, exchanged.used);
      if (!rejected && !config::is_at_maker(provider_)) rejected = suspected_feature(failure, exchanged.used);
      if (!rejected) return reply;
      if (exchanged.used.has(Feature::Schema) && exchanged.used.has(Feature::Tools) && *rejected == Feature::Schema) {
        rejected = Feature::SchemaWithTools;
      }
      log_event("model.fallback", {{"provider", provider_.name}, {"without", log_name(*rejected)}});
      known.dropped.add(*rejected);
      if (failure.status == 0 || failure.mentions({"tool_use_failed"})) known.lasting = false;
    }
  }

  Attempt<Reply> attempt(Request request, const Knowledge& known, Exchanged& exchanged, Meter& meter, const Run& run) {
    if (!request.temperature) request.temperature = provider_.temperature;
    if (!request.max_output_tokens) request.max_output_tokens = provider_.max_tokens;
    WireCall call{provider_, request, known.id, meter.entry().facts, known.dropped, {}, exchanged.continuation};
    if (provider_.context_window) call.facts.context_window = provider_.context_window;
    exchanged.limit = STET_TRY(limit_output(call, known.largest_output, meter));
    request.max_output_tokens = exchanged.limit.tokens;
    WireMessage message = write_call(call);
    exchanged.used = call.used;

    HttpRequest http = endpoint_.request_for(message.path, std::move(message.body));
    if (!call.used.has(Feature::Stream)) http.stall_timeout = provider_.timeout;
    const std::size_t bytes = http.body.size();
    log_event("model.request", {{"provider", provider_.name},
                                {"model", known.id},
                                {"purpose", request.purpose},
                                {"host", url_origin(http.url)},
                                {"path", message.path},
                                {"bytes", bytes}});
    Attempt<Reply> reply = exchange(std::move(http), request, *message.reader, run);
    const bool abandoned = !reply && was_abandoned(reply.error(), run);
    const Usage used = reported_or_estimated(message.reader->reply, bytes, abandoned);
    abandoned ? meter.charge_abandoned(used) : meter.charge(used);
    const bool may_be_ollama = provider_.api == config::Api::Ollama || !info_.hosted;
    if (reply && may_be_ollama && has_lost_its_call(request, *reply)) return std::unexpected(lost_call());
    if (reply) reply->short_of_money = exchanged.limit.is_budgets;
    exchanged.continuation = std::move(message.reader->continuation);
    return reply;
  }

  const config::Config& config_;
  const config::Provider& provider_;
  store::Store& store_;
  Endpoint endpoint_;
  ModelInfo info_;
  std::mutex mutex_;
  Knowledge learnt_;
};

}  // namespace

std::unique_ptr<Model> make_remote_model(const config::Config& config, const config::Provider& provider,
                                         store::Store& store, std::string id) {
  return std::make_unique<RemoteModel>(config, provider, store, std::move(id));
}

}  // namespace stet::model
