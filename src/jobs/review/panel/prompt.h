// What each reviewer is sent.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "infra/model/model.h"
#include "jobs/review/input/plan.h"

namespace stet::review {

struct Prompt {
  Pieces pieces;  ///< Of the Plan.
  model::Request request;
  std::size_t tokens = 0;
  std::size_t context_tokens = 0;
  std::string cuts;  ///< What had to be left out of the context, if anything.
};

struct Assignment {
  model::Model* reviewer = nullptr;
  std::vector<Prompt> prompts;    ///< Together they hold the whole diff.
  std::optional<double> dollars;  ///< An estimate; nothing for an unpriced model.
};

/// One for each enabled provider. Fails (Config) on a mistake in a template.
[[nodiscard]] Result<std::vector<Assignment>> assignments_of(const Services& services, const Plan& plan);

[[nodiscard]] Result<Prompt> prompt_for(const Plan& plan, const model::ModelInfo& reader, Pieces pieces,
                                        std::size_t most_context_tokens);

}  // namespace stet::review
