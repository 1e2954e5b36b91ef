// The critic that asks a model. The model's free prose is never read for anything but annotations written as JSON.
#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "infra/model/model.h"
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
  std::vector<std::string> off;  ///< Rules and categories that are not to be offered.
  bool strict = false;
  std::size_t density = 0;
};

struct ModelFindings {
  /// For each block that the model has read, now or before. Spans count from the start of the text.
  std::map<std::size_t, std::vector<Annotation>> by_block;
  std::optional<Error> error;  ///< Why some wanted blocks are missing.
  GuardTally guard;
  std::size_t passages_sent = 0;
  std::size_t passages_lost = 0;  ///< In which the model marked places, and none could be shown.
};

/// Fails only on a bad config or when stopped.
[[nodiscard]] Result<ModelFindings> ask_model_critic(const Services& services, model::Model& model,
                                                     const ModelTask& task, const Run& run);

}  // namespace stet::gadfly
