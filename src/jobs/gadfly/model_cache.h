// What a model said of each block, so that no unchanged block is paid for twice. It is only a cache: when it cannot
// be read or written, nothing fails.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "infra/store/store.h"
#include "jobs/gadfly/annotation.h"

namespace stet::gadfly {

struct Remark {
  Annotation annotation;
  /// False once the rest of the draft has answered it. It is kept, since that change may be undone.
  bool stands = true;
};

struct BlockRemarks {
  std::vector<Remark> remarks;
  std::string surroundings;  ///< A hash of the rest of the draft, as it was when they were last judged.
};

/// Belongs to one thread. Views the text. A block is known by its words, wherever they stand.
class ModelCache {
 public:
  /// `setting` is everything besides the draft that shapes the answer: the model, the prompt, the mode.
  ModelCache(store::Store& store, std::string_view setting, std::string_view text);

  /// A related quote has the span that it had when it was put.
  [[nodiscard]] std::optional<BlockRemarks> get(Span block);
  void put(Span block, const BlockRemarks& said);

 private:
  [[nodiscard]] std::string key_for(Span block) const;

  Result<store::Sqlite> database_;
  std::string setting_;
  std::string_view text_;
  bool swept_ = false;
};

}  // namespace stet::gadfly
