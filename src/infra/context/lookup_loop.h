// The one loop in which a model looks things up before it answers.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/base/secrets.h"
#include "infra/context/lookups.h"
#include "infra/model/model.h"

namespace stet::context {

/// For each request.
struct LookupLimits {
  std::size_t rounds = 6;       ///< Replies that look something up. With 0, no look-up is offered.
  std::size_t tokens = 24'000;  ///< Of all the results. Fewer if the model's window is short.
};

/// A Model that offers `read`, `outline`, `search` and `references` beside a request's own tools, and answers those
/// calls itself, so ask(), ask_json() and ask_shrinking() work on it as on any other. Its reply is the first that looks
/// nothing up or that calls one of the request's own tools; that has the usage of all rounds, and no look-up among its
/// calls. At a limit, or when the Run's money runs short, the model is told to answer, and offered no more look-ups.
/// Each look-up is a Progress event of `stage`. Unlike other Models it belongs to one thread, as `mask` does.
class LookingModel final : public model::Model {
 public:
  /// `mask` is the conversation's: results are masked with it.
  LookingModel(model::Model& model, Tree tree, SecretMask& mask, std::string stage, LookupLimits limits = {})
      : model_(model), tree_(std::move(tree)), mask_(mask), stage_(std::move(stage)), limits_(limits) {}

  [[nodiscard]] const model::ModelInfo& info() const override { return model_.info(); }
  [[nodiscard]] std::optional<double> estimate_cost(std::size_t input_tokens,
                                                    std::size_t output_tokens) const override {
    return model_.estimate_cost(input_tokens, output_tokens);
  }
  [[nodiscard]] Result<model::Reply> send(const model::Request& request, const Run& run) override;

  /// What was looked at, for all requests so far, in order.
  [[nodiscard]] const std::vector<Lookup>& lookups() const { return lookups_; }
  /// The last request's messages, then its look-ups and their results. To go on, add the reply and a user's turn.
  [[nodiscard]] const std::vector<model::Message>& history() const { return history_; }

 private:
  [[nodiscard]] model::Message results_of(const std::vector<model::ToolCall>& calls, std::size_t& room, const Run& run);

  model::Model& model_;
  Tree tree_;
  SecretMask& mask_;
  std::string stage_;
  LookupLimits limits_;
  std::vector<Lookup> lookups_;
  std::vector<model::Message> history_;
};

}  // namespace stet::context
