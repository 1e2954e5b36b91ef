#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "jobs/measures.h"

namespace stet::edit {

/// One field over the records that have it. True counts as 1.
struct Tally {
  double sum = 0;
  double count = 0;

  [[nodiscard]] std::optional<double> mean() const { return ratio_of(sum, count); }
};

using Bodies = std::vector<json::value>;

/// With `inner_key`, of that field of the object under `key`.
[[nodiscard]] Tally tally(const Bodies& bodies, std::string_view key, std::string_view inner_key = {});
/// The sum of a step's {tokens,cost} notes; unknown if any had no price.
[[nodiscard]] std::optional<double> cost_of_step(const Bodies& bodies, std::string_view step);

}  // namespace stet::edit
