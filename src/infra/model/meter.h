#pragma once
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "infra/model/catalog.h"
#include "infra/model/model.h"

namespace stet::store {
class Store;
}

namespace stet::model {

/// The sum is unpriced if either part is.
void add_usage(Usage& total, const Usage& more);

/// The money side of one call: keeps it within the Run's budget, then accounts for it.
class Meter {
 public:
  Meter(const config::Config& config, store::Store& store, ModelInfo model, std::string purpose, const Run& run);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  /// Frees the reservation of a call that was never closed.
  ~Meter();

  [[nodiscard]] const CatalogEntry& entry() const { return entry_; }

  [[nodiscard]] bool is_limited() const { return run_.budget->most_dollars().has_value(); }

  /// Sets aside the most that an attempt can cost, and gives the output limit that makes it the most: `wanted` unless
  /// the budget is short, and nothing if money is no concern. Waits while other calls hold the money that it needs.
  [[nodiscard]] Result<std::optional<std::size_t>> reserve(std::size_t request_bytes, std::size_t wanted);
  /// Charges what an attempt used, whether or not it worked, and frees its reservation.
  void charge(const Usage& used);
  /// For an attempt that the server may have finished unseen, and may bill. It costs all that was set aside for it.
  void charge_abandoned(Usage seen);
  /// Writes the record and the log line. Gives the usage of all attempts.
  Usage close(std::string_view outcome);

 private:
  [[nodiscard]] double most_cost(std::size_t request_bytes, std::size_t output_tokens) const;

  const config::Config& config_;
  store::Store& store_;
  ModelInfo model_;
  std::string purpose_;
  const Run& run_;
  CatalogEntry entry_;
  Usage total_{.dollars = 0};
  double reserved_ = 0;
  bool attempted_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace stet::model
