// Chunks, their words and their vectors in SQLite. All of it can be made again from the files.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "infra/context/chunks.h"
#include "infra/model/model.h"
#include "infra/store/sqlite.h"

namespace stet::store {
class Store;
}

namespace stet::context {

using ChunkId = std::int64_t;
using ChunkFilter = std::function<bool(ChunkId)>;  ///< Empty for every chunk.

struct IndexedFile {
  std::string stamp;  ///< Changes whenever the file may have.
  std::string hash;   ///< Of its text.
};

/// Belongs to one thread.
class Index {
 public:
  [[nodiscard]] static Result<Index> of_workspace(store::Store& store, std::string_view project_key);
  [[nodiscard]] static Result<Index> in_memory();

  /// Whether it has ever held every file.
  [[nodiscard]] Result<bool> is_built();
  [[nodiscard]] Result<std::map<std::string, IndexedFile>> files();
  [[nodiscard]] Result<> transaction(const std::function<Result<>()>& work) { return database_.transaction(work); }
  /// Replaces the file's chunks. In a new index they get the ids 1, 2 and so on.
  [[nodiscard]] Result<> put(std::string_view name, const IndexedFile& file, const std::vector<Chunk>& chunks);
  [[nodiscard]] Result<> restamp(std::string_view name, const IndexedFile& file);
  [[nodiscard]] Result<> remove(std::string_view name);
  /// After changes: drops vectors that nothing uses, and after many, packs the words for quick reading.
  [[nodiscard]] Result<> settle(bool many_changes);
  /// Embeds the chunks that lack a vector from this model. What is done stays done if it fails midway.
  [[nodiscard]] Result<> embed_missing(model::Embedder& embedder, const Run& run);

  [[nodiscard]] Result<ChunkFilter> filter_by_file(const std::function<bool(std::string_view)>& wanted);
  // Best first.
  [[nodiscard]] Result<std::vector<ChunkId>> by_keywords(std::string_view text, std::size_t most,
                                                         const ChunkFilter& filter);
  [[nodiscard]] Result<std::vector<ChunkId>> by_vector(std::string_view model, const model::Embedding& wanted,
                                                       std::size_t most, const ChunkFilter& filter);
  /// Has no file if another process has just removed it.
  [[nodiscard]] Result<Chunk> chunk(ChunkId id);

 private:
  explicit Index(store::Sqlite database) : database_(std::move(database)) {}
  store::Sqlite database_;
};

}  // namespace stet::context
