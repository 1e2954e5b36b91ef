#include "infra/context/index.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <optional>
#include <span>
#include <unordered_set>

#include "core/base/hash.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/context/terms.h"
#include "infra/store/store.h"

namespace stet::context {
namespace {

using store::Row;

/// Part of the file's name. Raise it whenever the schema, the chunks or the terms change: an index is rebuilt, never
/// migrated, and a chunk's words can only be removed by giving the same ones again.
constexpr int kIndexFormat = 2;
constexpr std::array<std::string_view, 1> kIndexSchema = {R"(
  CREATE TABLE files(name TEXT PRIMARY KEY, stamp TEXT, hash TEXT) WITHOUT ROWID;
  CREATE TABLE chunks(id INTEGER PRIMARY KEY, file TEXT, hash TEXT, title TEXT, span_begin, span_end, first_line,
                      last_line, text TEXT);
  CREATE INDEX chunks_by_file ON chunks(file, hash);
  CREATE TABLE vectors(model TEXT, hash TEXT, vector BLOB, PRIMARY KEY(model, hash));
  CREATE VIRTUAL TABLE words USING fts5(title, body, content = '', tokenize = 'porter ascii');
  CREATE TABLE built(done))"};

std::int64_t as_integer(std::size_t value) { return static_cast<std::int64_t>(value); }

std::string title_terms(std::string_view file, std::string_view title) {
  const std::string_view base = file.substr(file.rfind('/') + 1);
  return index_terms(base.substr(0, base.rfind('.'))) + index_terms(title);
}

std::string embedded_text(std::string_view title, std::string_view text) { return fmt::format("{}\n{}", title, text); }

/// Eight running sums, so that the compiler can use vector instructions.
float dot_product(const model::Embedding& a, std::string_view bytes) {
  std::array<float, 8> sums{};
  std::array<float, 8> b{};
  std::size_t at = 0;
  for (; at + b.size() <= a.size(); at += b.size()) {
    std::memcpy(b.data(), bytes.data() + at * sizeof(float), sizeof b);
    for (std::size_t i = 0; i < b.size(); ++i) sums[i] += a[at + i] * b[i];
  }
  std::memcpy(b.data(), bytes.data() + at * sizeof(float), (a.size() - at) * sizeof(float));
  for (std::size_t i = 0; at + i < a.size(); ++i) sums[i] += a[at + i] * b[i];
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

/// Terms hold word characters only, so quotes make each a plain word.
std::string joined_by(std::string_view connective, std::span<const std::string> terms) {
  return "(\"" + join(terms, fmt::format("\" {} \"", connective)) + "\")";
}

/// Scoring costs a microsecond for each match, and common words match most chunks while deciding little. These
/// disjoint expressions match the chunks with one of the rarer terms, or with every term if all are common. Each names
/// every term once, so scores stay whole. There are none if scoring all matches is cheap.
Result<std::vector<std::string>> likeliest_matches(store::Sqlite& database, const std::vector<std::string>& terms) {
  constexpr std::int64_t kCheapMatches = 2000;
  if (terms.size() < 2) return {};
  std::multimap<std::int64_t, std::string> by_count;
  for (const std::string& term : terms) {
    STET_TRY(database.run("SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)",
                          {joined_by("OR", {&term, 1}), kCheapMatches + 1},
                          [&](const Row& row) { by_count.emplace(row.integer(0), term); }));
  }
  std::vector<std::string> rare;
  std::vector<std::string> common;
  for (std::int64_t matches = 0; const auto& [count, term] : by_count) {
    matches += count;
    if (count > 0) (matches <= kCheapMatches ? rare : common).push_back(term);
  }
  if (common.empty()) return {};
  if (rare.empty()) return std::vector{joined_by("AND", common)};
  return std::vector{joined_by("OR", rare) + " AND " + joined_by("OR", common),
                     joined_by("OR", rare) + " NOT " + joined_by("OR", common)};
}

using Costs = std::vector<std::pair<double, ChunkId>>;

std::vector<ChunkId> cheapest(Costs costs, std::size_t most) {
  most = std::min(most, costs.size());
  std::ranges::partial_sort(costs, costs.begin() + static_cast<std::ptrdiff_t>(most));
  std::vector<ChunkId> ids(most);
  for (std::size_t i = 0; i < most; ++i) ids[i] = costs[i].second;
  return ids;
}

}  // namespace

Result<Index> Index::of_workspace(store::Store& store, std::string_view project_key) {
  return Index(
      STET_TRY(store.open_local(fmt::format("index{}-{}", kIndexFormat, hash_hex(project_key)), kIndexSchema)));
}

Result<Index> Index::in_memory() { return Index(STET_TRY(store::Sqlite::open(":memory:", kIndexSchema))); }

Result<bool> Index::is_built() {
  bool built = false;
  STET_TRY(database_.run("SELECT 1 FROM built", {}, [&](const Row&) { built = true; }));
  return built;
}

Result<std::map<std::string, IndexedFile>> Index::files() {
  std::map<std::string, IndexedFile> files;
  STET_TRY(database_.run("SELECT name, stamp, hash FROM files", {}, [&](const Row& row) {
    files.emplace_hint(files.end(), row.text(0), IndexedFile{row.text(1), row.text(2)});
  }));
  return files;
}

Result<> Index::put(std::string_view name, const IndexedFile& file, const std::vector<Chunk>& chunks) {
  STET_TRY(remove(name));
  STET_TRY(database_.run("INSERT INTO files VALUES(?, ?, ?)", {name, file.stamp, file.hash}));
  for (const Chunk& chunk : chunks) {
    STET_TRY(database_.run(
        "INSERT INTO chunks VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        {chunk.file, hash_hex(embedded_text(chunk.title, chunk.text)), chunk.title, as_integer(chunk.span.begin),
         as_integer(chunk.span.end), as_integer(chunk.lines.first), as_integer(chunk.lines.last), chunk.text}));
    STET_TRY(database_.run("INSERT INTO words(rowid, title, body) VALUES(?, ?, ?)",
                           {database_.last_row_id(), title_terms(chunk.file, chunk.title), index_terms(chunk.text)}));
  }
  return {};
}

Result<> Index::restamp(std::string_view name, const IndexedFile& file) {
  return database_.run("UPDATE files SET stamp = ? WHERE name = ? AND hash = ?", {file.stamp, name, file.hash});
}

Result<> Index::remove(std::string_view name) {
  std::vector<ChunkId> ids;
  STET_TRY(database_.run("SELECT id FROM chunks WHERE file = ? ORDER BY id", {name},
                         [&](const Row& row) { ids.push_back(row.integer(0)); }));
  for (const ChunkId id : ids) {
    const Chunk old = STET_TRY(chunk(id));
    STET_TRY(database_.run("INSERT INTO words(words, rowid, title, body) VALUES('delete', ?, ?, ?)",
                           {id, title_terms(old.file, old.title), index_terms(old.text)}));
  }
  if (!ids.empty()) STET_TRY(database_.run("DELETE FROM chunks WHERE file = ?", {name}));
  return database_.run("DELETE FROM files WHERE name = ?", {name});
}

Result<> Index::settle(bool many_changes) {
  return transaction([&]() -> Result<> {
    STET_TRY(database_.run("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM chunks)"));
    if (many_changes) STET_TRY(database_.run("INSERT INTO words(words) VALUES('optimize')"));
    return database_.run("INSERT OR IGNORE INTO built(rowid, done) VALUES(1, 1)");
  });
}

Result<> Index::embed_missing(model::Embedder& embedder, const Run& run) {
  constexpr std::size_t kBatch = 64;
  const std::string model = embedder.info().label();
  std::vector<ChunkId> missing;
  STET_TRY(
      database_.run("SELECT min(id) FROM chunks WHERE hash NOT IN (SELECT hash FROM vectors WHERE model = ?) GROUP BY "
                    "hash ORDER BY 1",
                    {model}, [&](const Row& row) { missing.push_back(row.integer(0)); }));
  for (std::size_t done = 0; done < missing.size(); done += kBatch) {
    STET_TRY(run.check());
    run.progress("index", "Embedding", done, missing.size());
    std::vector<std::string> hashes;
    std::vector<std::string> texts;
    for (const ChunkId id : std::span(missing).subspan(done, std::min(kBatch, missing.size() - done))) {
      const Chunk next = STET_TRY(chunk(id));
      const std::string text = embedded_text(next.title, next.text);
      hashes.push_back(hash_hex(text));
      texts.push_back(redact(text));
    }
    const auto vectors = STET_TRY(embedder.embed(texts, run));
    STET_TRY(transaction([&]() -> Result<> {
      for (std::size_t i = 0; i < std::min(vectors.size(), hashes.size()); ++i) {
        const store::Blob blob{{reinterpret_cast<const char*>(vectors[i].data()), vectors[i].size() * sizeof(float)}};
        STET_TRY(database_.run("INSERT OR REPLACE INTO vectors VALUES(?, ?, ?)", {model, hashes[i], blob}));
      }
      return {};
    }));
  }
  return {};
}

Result<ChunkFilter> Index::filter_by_file(const std::function<bool(std::string_view)>& wanted) {
  std::unordered_set<ChunkId> ids;
  std::optional<std::string> file;
  bool is_wanted = false;
  STET_TRY(database_.run("SELECT file, id FROM chunks ORDER BY file", {}, [&](const Row& row) {
    if (file != row.bytes(0)) is_wanted = wanted(file.emplace(row.bytes(0)));
    if (is_wanted) ids.insert(row.integer(1));
  }));
  return [ids = std::move(ids)](ChunkId id) { return ids.contains(id); };
}

Result<std::vector<ChunkId>> Index::by_keywords(std::string_view text, std::size_t most, const ChunkFilter& filter) {
  const auto terms = query_terms(text);
  if (terms.empty()) return {};
  Costs costs;
  const auto score = [&](const std::string& expression) {
    return database_.run("SELECT rowid, bm25(words, 2.0, 1.0) FROM words WHERE words MATCH ?", {expression},
                         [&](const Row& row) {
                           if (!filter || filter(row.integer(0))) costs.emplace_back(row.real(1), row.integer(0));
                         });
  };
  for (const std::string& expression : STET_TRY(likeliest_matches(database_, terms))) STET_TRY(score(expression));
  if (costs.size() < most) {
    costs.clear();
    STET_TRY(score(joined_by("OR", terms)));
  }
  return cheapest(std::move(costs), most);
}

Result<std::vector<ChunkId>> Index::by_vector(std::string_view model, const model::Embedding& wanted, std::size_t most,
                                              const ChunkFilter& filter) {
  Costs costs;
  bool of_another_size = false;
  STET_TRY(database_.run("SELECT id, vector FROM chunks CROSS JOIN vectors USING(hash) WHERE model = ?", {model},
                         [&](const Row& row) {
                           of_another_size = of_another_size || row.bytes(1).size() != wanted.size() * sizeof(float);
                           if (of_another_size || (filter && !filter(row.integer(0)))) return;
                           costs.emplace_back(-dot_product(wanted, row.bytes(1)), row.integer(0));
                         }));
  if (!of_another_size) return cheapest(std::move(costs), most);
  STET_TRY(database_.run("DELETE FROM vectors WHERE model = ?", {model}));
  return fail(ErrorKind::Reply, fmt::format("{} now gives vectors of another size", model),
              "The old ones were dropped. Search again to make new ones.");
}

Result<Chunk> Index::chunk(ChunkId id) {
  Chunk chunk;
  const auto read = [&](const Row& row) {
    const auto count = [&](int column) { return static_cast<std::size_t>(row.integer(column)); };
    chunk = {row.text(0), row.text(1), {count(2), count(3)}, {count(4), count(5)}, row.text(6)};
  };
  STET_TRY(database_.run(
      "SELECT file, title, span_begin, span_end, first_line, last_line, text FROM chunks WHERE id = ?", {id}, read));
  return chunk;
}

}  // namespace stet::context
