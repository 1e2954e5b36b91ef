#include "jobs/gadfly/model_cache.h"

#include <array>
#include <cstdint>
#include <tuple>

#include "core/base/codec.h"
#include "core/base/hash.h"
#include "core/base/version.h"
#include "infra/system/environment.h"

namespace stet::gadfly {
namespace {

constexpr std::array<std::string_view, 1> kCacheMigrations = {
    "CREATE TABLE blocks (key TEXT PRIMARY KEY, annotations TEXT NOT NULL, written_ms INTEGER NOT NULL);"
    "CREATE INDEX blocks_by_age ON blocks (written_ms);"};
constexpr std::int64_t kCacheLifeMs = std::int64_t{30} * 24 * 60 * 60 * 1000;

/// Without its ids, and without its quote, which the block has.
struct CachedAnnotation : Annotation {
  std::size_t from = 0;
  std::size_t to = 0;
  bool own_words = false;
};
BOOST_DESCRIBE_STRUCT(CachedAnnotation, (),
                      (from, to, category, severity, explanation, rule, question, rule_id, own_words))

}  // namespace

ModelCache::ModelCache(store::Store& store, std::string_view setting)
    : database_(store.open_local("gadfly", kCacheMigrations)), setting_(hash_hex(setting).append(version())) {}

std::string ModelCache::key_for(std::string_view block) const { return hash_hex(setting_ + std::string(block), 32); }

std::optional<std::vector<Annotation>> ModelCache::get(std::string_view block) {
  if (!database_) return std::nullopt;
  std::string stored;
  std::ignore = database_->run("SELECT annotations FROM blocks WHERE key = ?", {key_for(block)},
                               [&](const store::Row& row) { stored = row.text(0); });
  const auto list = parse_json(stored);
  if (!list || !list->is_array()) return std::nullopt;
  std::vector<Annotation> annotations;
  for (CachedAnnotation& cached : from_json_leniently<std::vector<CachedAnnotation>>(*list)) {
    if (cached.from >= cached.to || cached.to > block.size()) continue;
    cached.span = {cached.from, cached.to};
    cached.quote = cached.span.in(block);
    cached.source = cached.own_words ? Source::ModelWords : Source::Model;
    annotations.push_back(std::move(cached));
  }
  return annotations;
}

void ModelCache::put(std::string_view block, const std::vector<Annotation>& annotations) {
  if (!database_) return;
  if (!swept_) std::ignore = database_->run("DELETE FROM blocks WHERE written_ms < ?", {now_ms() - kCacheLifeMs});
  swept_ = true;
  std::vector<CachedAnnotation> cached;
  cached.reserve(annotations.size());
  for (const Annotation& each : annotations) {
    cached.push_back({each, each.span.begin, each.span.end, each.source == Source::ModelWords});
  }
  std::ignore = database_->run("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)",
                               {key_for(block), write_json(to_json(cached)), now_ms()});
}

}  // namespace stet::gadfly
