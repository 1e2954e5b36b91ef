// How long a reply may be. Thinking spends the limit too, so Stet sets one only where the API or the budget needs it.
#pragma once
#include <cstddef>
#include <optional>

#include "infra/model/meter.h"
#include "infra/model/wire/wire.h"

namespace stet::model {

struct OutputLimit {
  std::optional<std::size_t> tokens;
  bool is_stets = false;    ///< Stet chose it, not the user.
  bool is_budgets = false;  ///< The cost limit lowered it.
};

/// Also reserves the attempt's cost, if the Run has a limit. Stet's own choice is at most `largest`.
[[nodiscard]] Result<OutputLimit> limit_output(WireCall call, std::optional<std::size_t> largest, Meter& meter);

/// The limit to try next, if the server may have found Stet's own too large.
[[nodiscard]] std::optional<std::size_t> smaller_limit(const OutputLimit& sent, const Failure& failure);

}  // namespace stet::model
