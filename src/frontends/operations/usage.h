// What model calls have used.
#pragma once
#include <cstdint>
#include <optional>

#include "frontends/operations/fields.h"
#include "infra/system/run.h"

namespace stet::operations {

struct Usage {
  std::int64_t calls = 0;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::optional<double> cost;
  std::int64_t unpriced_calls = 0;
  static constexpr auto kFields = std::to_array<FieldNote>({{"cost", "In dollars; null if no price is known."}});
};
BOOST_DESCRIBE_STRUCT(Usage, (), (calls, input_tokens, output_tokens, cost, unpriced_calls))

[[nodiscard]] inline Usage usage_of(const Spend& spend) {
  const bool unknown = spend.calls > 0 && spend.unpriced_calls == spend.calls;
  return {.calls = spend.calls,
          .input_tokens = spend.input_tokens,
          .output_tokens = spend.output_tokens,
          .cost = unknown ? std::nullopt : std::optional(spend.dollars),
          .unpriced_calls = spend.unpriced_calls};
}

}  // namespace stet::operations
