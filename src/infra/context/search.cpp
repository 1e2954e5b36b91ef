#include "infra/context/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/glob.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/context/index.h"
#include "infra/context/refresh.h"
#include "infra/model/models.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"

namespace stet::context {
namespace {

/// How far down each ranking is read for fusion.
constexpr std::size_t kFusionDepth = 50;
/// The k of reciprocal rank fusion. The usual 60 was chosen for fusing many deep lists; with two short ones it lets
/// a chunk that both find middling beat one that either finds best.
constexpr double kRankOffset = 2;

using Rankings = std::vector<std::vector<ChunkId>>;
struct Scored {
  ChunkId id = 0;
  double score = 0;
};

std::vector<Scored> fuse(const Rankings& rankings, std::size_t most) {
  std::map<ChunkId, double> scores;
  for (const auto& ranking : rankings) {
    for (double rank = 1; const ChunkId id : ranking) {
      scores[id] += (kRankOffset + 1) / (kRankOffset + rank++) / static_cast<double>(rankings.size());
    }
  }
  std::vector<Scored> fused;
  fused.reserve(scores.size());
  for (const auto& [id, score] : scores) fused.push_back({id, score});
  std::ranges::stable_sort(fused, std::greater(), &Scored::score);
  fused.resize(std::min(fused.size(), most));
  return fused;
}

Result<ChunkFilter> filter_for(Index& index, const Query& query) {
  if (query.within.empty() && query.without.empty()) return ChunkFilter();
  return index.filter_by_file([&](std::string_view name) {
    return (query.within.empty() || any_glob_matches(query.within, name)) &&
           std::ranges::find(query.without, name) == query.without.end();
  });
}

Result<std::vector<ChunkId>> by_meaning(Index& index, model::Embedder& embedder, const Query& query, std::size_t depth,
                                        const ChunkFilter& filter, const Run& run) {
  STET_TRY(index.embed_missing(embedder, run));
  const auto vectors = STET_TRY(embedder.embed({redact(query.text)}, run));
  return index.by_vector(embedder.info().label(), vectors.at(0), depth, filter);
}

Result<std::vector<Scored>> rank_in(Index& index, const Query& query, model::Models* models, const Run& run) {
  model::Embedder* embedder = models == nullptr || query.ranking == Ranking::Keywords ? nullptr : models->embedder();
  if (embedder == nullptr && query.ranking == Ranking::Vectors) {
    return fail(ErrorKind::Config, "no embedding model is set",
                "Set `embeddings.model` in your config, or search by keywords.");
  }
  if (is_blank(query.text)) return {};
  const ChunkFilter filter = STET_TRY(filter_for(index, query));
  const std::size_t depth = embedder != nullptr ? std::max(query.most, kFusionDepth) : query.most;
  Rankings rankings;
  if (query.ranking != Ranking::Vectors) rankings.push_back(STET_TRY(index.by_keywords(query.text, depth, filter)));
  if (embedder != nullptr) {
    auto nearest = by_meaning(index, *embedder, query, depth, filter, run);
    if (nearest) {
      rankings.push_back(*std::move(nearest));
    } else if (rankings.empty() || nearest.error().kind == ErrorKind::Cancelled) {
      return std::unexpected(nearest.error());
    } else {
      run.warn(fmt::format("searching by keywords alone: {}", nearest.error().message));
    }
  }
  return fuse(rankings, query.most);
}

Result<std::vector<Hit>> search_once(const Corpus& corpus, const Query& query, const Run& run) {
  const std::string key = STET_TRY(workspace::project_key(corpus.store, corpus.workspace.root()));
  Index index = STET_TRY(Index::of_workspace(corpus.store, key));
  if (query.refresh || !STET_TRY(index.is_built())) STET_TRY(refresh_index(index, corpus, run));
  std::vector<Hit> hits;
  for (const auto& [id, score] : STET_TRY(rank_in(index, query, &corpus.models, run))) {
    if (Chunk chunk = STET_TRY(index.chunk(id)); !chunk.file.empty()) hits.push_back({std::move(chunk), score});
  }
  return hits;
}

}  // namespace

Result<std::vector<Hit>> search(const Corpus& corpus, const Query& query, const Run& run) {
  auto hits = search_once(corpus, query, run);
  if (hits || !store::Sqlite::means_damage(hits.error())) return hits;
  run.warn(hits.error().message);
  return search_once(corpus, query, run);
}

Result<std::vector<Hit>> rank(const std::vector<Chunk>& chunks, const Query& query, model::Models* models,
                              const Run& run) {
  Index index = STET_TRY(Index::in_memory());
  STET_TRY(index.transaction([&] { return index.put("", {}, chunks); }));
  std::vector<Hit> hits;
  for (const auto& [id, score] : STET_TRY(rank_in(index, query, models, run))) {
    hits.push_back({chunks.at(static_cast<std::size_t>(id) - 1), score});
  }
  return hits;
}

}  // namespace stet::context
