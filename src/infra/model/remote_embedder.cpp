#include <algorithm>
#include <iterator>

#include "core/base/strings.h"
#include "infra/config/address.h"
#include "infra/model/endpoint.h"
#include "infra/model/meter.h"
#include "infra/model/remote.h"
#include "infra/model/wire/embeddings.h"
#include "infra/model/wire/wire.h"

namespace stet::model {
namespace {

class RemoteEmbedder : public Embedder {
 public:
  RemoteEmbedder(const config::Config& config, const config::Provider& provider, store::Store& store, std::string id)
      : config_(config),
        provider_(provider),
        store_(store),
        endpoint_(config, provider),
        info_(describe_model(config, provider, std::move(id))) {}

  [[nodiscard]] const ModelInfo& info() const override { return info_; }

  Result<std::vector<Embedding>> embed(const std::vector<std::string>& texts, const Run& run) override {
    if (provider_.api == config::Api::Anthropic || config::is_vertex(provider_)) {
      return fail(ErrorKind::Model, provider_.name + " offers no embeddings that Stet can use",
                  "Set embeddings.provider to another.");
    }
    if (texts.empty()) return {};
    const std::string id = info_.model.empty() ? STET_TRY(endpoint_.pick_model(true, run)) : info_.model;
    Meter meter(config_, store_, describe_model(config_, provider_, id), "embed", run);
    Job job{id, meter, run, {}};
    const Result<> done = embed_all(texts, job);
    meter.close(done ? "done" : name_of(done.error().kind));
    if (!done) return std::unexpected(done.error());
    return std::move(job.vectors);
  }

 private:
  struct Job {
    const std::string& id;
    Meter& meter;
    const Run& run;
    std::vector<Embedding> vectors;
  };

  Result<> embed_all(const std::vector<std::string>& texts, Job& job) const {
    constexpr std::size_t kBatch = 32;
    const std::size_t longest = 3 * std::min<std::size_t>(info_.context_window.value_or(8192), 8192);
    for (std::size_t first = 0; first < texts.size(); first += kBatch) {
      std::vector<std::string> batch;
      for (const std::string& text : std::span(texts).subspan(first, std::min(kBatch, texts.size() - first))) {
        batch.push_back(is_blank(text) ? "." : shortened(text, longest));  // OpenAI refuses an empty one.
      }
      STET_TRY(embed_fitting(batch, job));
    }
    return {};
  }

  /// On an overflow, narrows down to the text that is too long, so that the others stay whole.
  Result<> embed_fitting(std::span<std::string> batch, Job& job) const {
    constexpr std::size_t kShortest = 64;
    Result<> done = endpoint_.persist(job.id, job.run, [&](const Run& run) { return embed_batch(batch, job, run); });
    if (done || done.error().kind != ErrorKind::Context) return done;
    if (batch.size() > 1) {
      STET_TRY(embed_fitting(batch.first(batch.size() / 2), job));
      return embed_fitting(batch.subspan(batch.size() / 2), job);
    }
    if (batch[0].size() < kShortest) return done;
    batch[0] = shortened(batch[0], batch[0].size() * 2 / 3);
    return embed_fitting(batch, job);
  }

  Attempt<> embed_batch(std::span<const std::string> batch, Job& job, const Run& run) const {
    std::size_t bytes = 0;
    for (const std::string& text : batch) bytes += text.size();
    STET_TRY(job.meter.reserve(bytes, 0));
    EmbeddingRequest request = write_embedding_request(provider_, job.id, batch);
    const auto body = endpoint_.fetch_json(request.path, std::move(request.body), run);
    const std::int64_t reported = body ? read_embedding_tokens(*body) : 0;
    const auto estimated = static_cast<std::int64_t>(bytes / 4 + 1);
    if (!body && was_abandoned(body.error(), run)) {
      job.meter.charge_abandoned({.input_tokens = estimated});
    } else {
      job.meter.charge({.input_tokens = body && reported == 0 ? estimated : reported,
                        .dollars = body ? reported_cost(field(*body, "usage")) : std::nullopt});
    }
    if (!body) return std::unexpected(body.error());
    auto vectors = STET_TRY(read_embeddings(*body, batch.size()));
    std::ranges::move(vectors, std::back_inserter(job.vectors));
    return {};
  }

  const config::Config& config_;
  const config::Provider& provider_;
  store::Store& store_;
  Endpoint endpoint_;
  ModelInfo info_;
};

}  // namespace

std::unique_ptr<Embedder> make_remote_embedder(const config::Config& config, const config::Provider& provider,
                                               store::Store& store, std::string id) {
  return std::make_unique<RemoteEmbedder>(config, provider, store, std::move(id));
}

}  // namespace stet::model
