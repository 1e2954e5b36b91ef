// The critic that asks a model. It marks a passage at a time, with the whole draft before it if that fits, and
// otherwise a Digest. A block is read once. But a change anywhere may answer a remark, so after one the earlier
// remarks are listed beside the changed blocks, and stand only if the model keeps them.
#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "infra/model/model.h"
#include "jobs/gadfly/brief.h"
#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/memory.h"
#include "jobs/gadfly/ranges.h"
#include "jobs/services.h"

namespace stet::gadfly {

struct ModelTask {
  std::string_view text;
  const Blocks& blocks;
  const std::vector<bool>& wanted;
  const Silences& silences;  ///< A block in which every rule is silenced is never sent.
  const Catalogue& catalogue;
  const Brief& brief;
  const std::vector<Span>& windows;  ///< Sent with each passage, when the whole text cannot be.
  std::vector<std::string> off;      ///< Rules and categories that are not to be offered.
  bool strict = false;
  std::size_t density = 0;
};

struct ModelFindings {
  /// For each block that the model has read, now or before. Spans count from the start of the text.
  std::map<std::size_t, std::vector<Annotation>> by_block;
  std::optional<Error> error;  ///< Why some wanted blocks are missing.
  GuardTally guard;
  std::size_t passages_sent = 0;
  std::size_t passages_lost = 0;     ///< In which the model marked places, and none could be shown.
  std::optional<Error> judge_error;  ///< Why words were withheld unjudged.
};

/// Fails only on a bad config or when stopped.
[[nodiscard]] Result<ModelFindings> ask_model_critic(const Services& services, model::Model& model,
                                                     const ModelTask& task, const Run& run);

}  // namespace stet::gadfly
