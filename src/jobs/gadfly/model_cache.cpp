#include "jobs/gadfly/model_cache.h"

#include <array>
#include <cstdint>
#include <tuple>
#include <utility>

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

/// Without its ids, and without its quote, which the block has. `from` and `to` count from the block's start.
struct CachedRemark : Annotation {
  std::size_t from = 0;
  std::size_t to = 0;
  bool own_words = false;
  bool stands = false;
  std::size_t related_from = 0;
  std::string related_quote;
};
BOOST_DESCRIBE_STRUCT(CachedRemark, (),
                      (from, to, category, severity, explanation, rule, question, rule_id, withheld, own_words, stands,
                       related_from, related_quote))

struct CachedBlock {
  std::vector<CachedRemark> remarks;
  std::string surroundings;
};
BOOST_DESCRIBE_STRUCT(CachedBlock, (), (remarks, surroundings))

}  // namespace

ModelCache::ModelCache(store::Store& store, std::string_view setting, std::string_view text)
    : database_(store.open_local("gadfly", kCacheMigrations)),
      setting_(hash_hex(setting).append(version())),
      text_(text) {}

std::string ModelCache::key_for(Span block) const { return hash_hex(setting_ + std::string(block.in(text_)), 32); }

std::optional<BlockRemarks> ModelCache::get(Span block) {
  if (!database_) return std::nullopt;
  std::string stored;
  std::ignore = database_->run("SELECT annotations FROM blocks WHERE key = ?", {key_for(block)},
                               [&](const store::Row& row) { stored = row.text(0); });
  const auto value = parse_json(stored);
  if (!value || !value->is_object()) return std::nullopt;
  auto cached = from_json_leniently<CachedBlock>(*value);
  BlockRemarks said{{}, cached.surroundings};
  for (CachedRemark& each : cached.remarks) {
    if (each.from >= each.to || each.to > block.size()) continue;
    each.span = {block.begin + each.from, block.begin + each.to};
    each.quote = each.span.in(text_);
    each.source = each.own_words ? Source::ModelWords : Source::Model;
    if (!each.related_quote.empty()) {
      each.related = {{each.related_from, each.related_from + each.related_quote.size()}, each.related_quote};
    }
    said.remarks.push_back({static_cast<const Annotation&>(each), each.stands});
  }
  return said;
}

void ModelCache::put(Span block, const BlockRemarks& said) {
  if (!database_) return;
  if (!swept_) std::ignore = database_->run("DELETE FROM blocks WHERE written_ms < ?", {now_ms() - kCacheLifeMs});
  swept_ = true;
  CachedBlock cached{{}, said.surroundings};
  for (const auto& [each, stands] : said.remarks) {
    const Related related = each.related.value_or(Related{});
    cached.remarks.push_back({each, each.span.begin - block.begin, each.span.end - block.begin,
                              each.source == Source::ModelWords, stands, related.span.begin, related.quote});
  }
  std::ignore = database_->run("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?)",
                               {key_for(block), write_json(to_json(cached)), now_ms()});
}

}  // namespace stet::gadfly
