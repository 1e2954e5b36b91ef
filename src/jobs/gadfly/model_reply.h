// One conversation with the model critic. Its free prose is never read for anything but annotations written as JSON.
#pragma once
#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "core/base/secrets.h"
#include "infra/model/model.h"
#include "jobs/gadfly/artifact.h"
#include "jobs/gadfly/excerpt.h"
#include "jobs/gadfly/model_critic.h"
#include "jobs/gadfly/tools.h"

namespace stet::gadfly {

struct Conversation {
  const ModelTask& task;
  const Toolbox& toolbox;
  const Excerpt& whole;
  const Excerpt& passage;  ///< A quote is looked for here first.
  const SecretMask& mask;
  std::size_t most_turns = 1;
};

struct ModelReply {
  struct Mark {
    std::size_t block = 0;
    Unvetted remark;
    std::optional<Related> related;
  };
  std::vector<Mark> marks;
  std::set<std::size_t> kept;  ///< The numbers of the earlier remarks that still hold.
  bool lost_all = false;       ///< It marked places, and not one of them can be shown.
  std::optional<Error> error;  ///< It may still have marks, from before the failure.
};

/// Asks again only to have a call mended.
[[nodiscard]] ModelReply converse(model::Model& model, model::Request request, const Conversation& conversation,
                                  const Run& run);

}  // namespace stet::gadfly
