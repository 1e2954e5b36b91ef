// What each reviewer is sent.
#pragma once
#include <cstddef>
#include <optional>
#include <span>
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
  std::vector<ContextItem> context;
  std::string cuts;  ///< What had to be left out of the context, if anything.

  /// The system prompt and the message.
  [[nodiscard]] std::string text() const;
};

struct Assignment {
  std::string name;  ///< The provider's, and after a "#" the number of the sample.
  model::Model* reviewer = nullptr;
  std::vector<Prompt> prompts;    ///< Together they hold the whole diff.
  std::optional<double> dollars;  ///< An estimate; nothing for an unpriced model.
};

/// One for each sample of each enabled provider. Fails (Config) on a mistake in a template.
[[nodiscard]] Result<std::vector<Assignment>> assignments_of(const Services& services, const Plan& plan);

[[nodiscard]] Result<Prompt> prompt_for(const Plan& plan, const model::ModelInfo& reader, Pieces pieces,
                                        std::size_t most_context_tokens);

/// For the second pass: the findings, numbered from 1, with as much of the diff and of its context as fits.
[[nodiscard]] Result<model::Request> verification_request(const Plan& plan, const model::ModelInfo& reader,
                                                          std::span<Finding* const> findings, std::size_t most_tokens);

}  // namespace stet::review
