// Checks the config, the store, git and each provider, and names the fix for whatever is wrong.
#pragma once
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "infra/model/model.h"
#include "jobs/services.h"

namespace stet::admin {

struct Check {
  enum class State { Ok, Warning, Failed };
  std::string name;  ///< "config", "store", "git", "model" or "embeddings".
  State state = State::Ok;
  std::string message;
  std::string hint;
};

struct ProviderCheck {
  model::ModelInfo info;
  std::string origin;                 ///< Where its requests go.
  std::optional<model::Reply> reply;  ///< Whatever came back, even if it was cut off or refused.
  std::optional<Error> error;
  std::chrono::milliseconds latency{};
};

struct Diagnosis {
  std::vector<Check> checks;
  std::vector<ProviderCheck> providers;

  /// The first fault in the config or the store.
  [[nodiscard]] std::optional<Error> setup_fault() const;
  [[nodiscard]] bool models_work() const;
};

/// Of a part of the config that only its job can judge.
using ConfigCheck = Result<> (*)(const config::Config&);

/// Sends one short request to each provider in use, all at once. Fails only when cancelled.
[[nodiscard]] Result<Diagnosis> diagnose(const Services& services, std::span<const ConfigCheck> jobs, const Run& run);

}  // namespace stet::admin
