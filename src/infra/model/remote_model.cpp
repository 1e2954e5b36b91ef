#include <mutex>

#include "core/base/url.h"
#include "infra/config/providers.h"
#include "infra/model/endpoint.h"
#include "infra/model/meter.h"
#include "infra/model/remote.h"
#include "infra/model/wire/reception.h"
#include "infra/system/log.h"

namespace stet::model {
namespace {

/// A server that reports no usage still did the work.
Usage reported_or_estimated(const Reply& reply, std::size_t request_bytes) {
  Usage usage = reply.usage;
  std::size_t written = estimate_tokens(reply.text);
  for (const ToolCall& call : reply.tool_calls) written += estimate_tokens(write_json(call.arguments));
  if (usage.input_tokens == 0 && written > 0) usage.input_tokens = static_cast<std::int64_t>(request_bytes / 4);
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
    if (!provider.stream) learnt_.dropped.add(Feature::Stream);
  }

  [[nodiscard]] const ModelInfo& info() const override { return info_; }

  [[nodiscard]] std::optional<double> estimate_cost(std::size_t input_tokens,
                                                    std::size_t output_tokens) const override {
    return look_up_model(config_, info_.model)
        .cost_of({static_cast<std::int64_t>(input_tokens), static_cast<std::int64_t>(output_tokens)});
  }

  Result<Reply> send(const Request& request, const Run& run) override {
    Knowledge known = learnt();
    if (known.id.empty()) known.id = STET_TRY(endpoint_.pick_model(false, run));
    Meter meter(config_, store_, describe_model(config_, provider_, known.id), request.purpose, run);
    Reply reply;
    const Result<> done = endpoint_.persist(known.id, run, [&](const Run& limited) -> Attempt<> {
      reply = STET_TRY(negotiate(request, known, meter, limited));
      return {};
    });
    reply.usage = meter.close(done ? name_of(reply.stop) : name_of(done.error().kind));
    if (!done) return std::unexpected(done.error());
    reply.model = known.id;
    if (known.lasting) learn(std::move(known));
    return reply;
  }

 private:
  /// What earlier calls found out about the server.
  struct Knowledge {
    std::string id;
    Features dropped;
    bool lasting = true;  ///< False if something was dropped over one bad reply.
  };

  Knowledge learnt() {
    const std::scoped_lock lock(mutex_);
    return learnt_;
  }

  void learn(Knowledge known) {
    const std::scoped_lock lock(mutex_);
    learnt_ = std::move(known);
  }

  /// Asks again without each thing that the server rejects.
  Attempt<Reply> negotiate(const Request& request, Knowledge& known, Meter& meter, const Run& run) {
    while (true) {
      Features used;
      Attempt<Reply> reply = attempt(in_plain_words(request, known.dropped), known, used, meter, run);
      if (reply) return reply;
      auto rejected = rejected_feature(reply.error(), used);
      if (!rejected && !config::is_at_maker(provider_)) rejected = suspected_feature(reply.error(), used);
      if (!rejected) return reply;
      log_event("model.fallback", {{"provider", provider_.name}, {"without", log_name(*rejected)}});
      known.dropped.add(*rejected);
      if (reply.error().status == 0 || reply.error().wording.contains("tool_use_failed")) known.lasting = false;
    }
  }

  Attempt<Reply> attempt(Request request, const Knowledge& known, Features& used, Meter& meter, const Run& run) {
    if (!request.temperature) request.temperature = provider_.temperature;
    if (!request.max_output_tokens) request.max_output_tokens = provider_.max_tokens;
    WireCall call{provider_, request, known.id, meter.entry().facts, known.dropped, {}};
    if (provider_.context_window) call.facts.context_window = provider_.context_window;
    if (run.budget->most_dollars()) {
      const std::size_t bytes = write_json(write_call(call).body).size();
      request.max_output_tokens = STET_TRY(meter.reserve(bytes, request.max_output_tokens));
      call.used = {};
    }
    WireMessage message = write_call(call);
    used = call.used;

    HttpRequest http = endpoint_.request_for(message.path, std::move(message.body));
    if (!used.has(Feature::Stream)) http.stall_timeout = provider_.timeout;
    const std::size_t bytes = http.body.size();
    log_event("model.request", {{"provider", provider_.name},
                                {"model", known.id},
                                {"purpose", request.purpose},
                                {"host", url_origin(http.url)},
                                {"path", message.path},
                                {"bytes", bytes}});
    Attempt<Reply> reply = exchange(std::move(http), request, *message.reader, run);
    meter.charge(reported_or_estimated(message.reader->reply, bytes));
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
