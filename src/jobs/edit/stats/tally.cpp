#include "jobs/edit/stats/tally.h"

namespace stet::edit {

Tally tally(const Bodies& bodies, std::string_view key, std::string_view inner_key) {
  Tally total;
  for (const auto& body : bodies) {
    const json::value& holder = inner_key.empty() ? body : field(body, key);
    const std::string_view name = inner_key.empty() ? key : inner_key;
    const auto flag = bool_field(holder, name);
    if (const auto value = flag ? std::optional(*flag ? 1.0 : 0.0) : number_field(holder, name)) {
      total.sum += *value;
      ++total.count;
    }
  }
  return total;
}

std::optional<double> cost_of_step(const Bodies& bodies, std::string_view step) {
  const Tally cost = tally(bodies, step, "cost");
  return cost.count == tally(bodies, step, "tokens").count ? std::optional(cost.sum) : std::nullopt;
}

}  // namespace stet::edit
