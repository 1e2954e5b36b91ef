#include "infra/model/meter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/codec.h"
#include "infra/model/models.h"
#include "infra/store/history.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "infra/system/log.h"
#include "infra/workspace/project_keys.h"

namespace stet::model {
namespace {

Result<> store_usage(store::Store& store, const fs::path& root, const json::value& body) {
  store::Records& records = *STET_TRY(store.records());
  STET_TRY(store::expire_history(records, kUsageRecord));
  const std::string key = STET_TRY(workspace::project_key(store, root));
  return records.put({std::string(kUsageRecord), random_hex(24), key, body});
}

}  // namespace

void add_usage(Usage& total, const Usage& more) {
  total.input_tokens += more.input_tokens;
  total.output_tokens += more.output_tokens;
  total.cache_read_tokens += more.cache_read_tokens;
  total.cache_write_tokens += more.cache_write_tokens;
  total.dollars = total.dollars && more.dollars ? std::optional(*total.dollars + *more.dollars) : std::nullopt;
}

Meter::Meter(const config::Config& config, store::Store& store, ModelInfo model, std::string purpose, const Run& run)
    : config_(config),
      store_(store),
      model_(std::move(model)),
      purpose_(std::move(purpose)),
      run_(run),
      entry_(look_up_model(config, model_.provider, model_.model)) {}

Meter::~Meter() { run_.budget->settle(reserved_, {}); }

/// Errs on the high side: three bytes a token, all of them written to the cache if that is dearer.
double Meter::most_cost(std::size_t request_bytes, std::size_t output_tokens) const {
  Usage usage{static_cast<std::int64_t>(request_bytes / 3), static_cast<std::int64_t>(output_tokens)};
  const double plain = entry_.cost_of(usage).value_or(0);
  usage.cache_write_tokens = usage.input_tokens;
  return std::max(plain, entry_.cost_of(usage).value_or(0));
}

Result<std::optional<std::size_t>> Meter::reserve(std::size_t request_bytes, std::size_t wanted) {
  constexpr std::size_t kAmpleOutput = 16'000;
  constexpr std::size_t kLeastUsefulOutput = 512;
  const auto limit = run_.budget->most_dollars();
  if (!limit) return std::nullopt;
  if (!entry_.cost_of({.output_tokens = wanted == 0 ? 0 : 1})) {
    if (model_.family == "ollama" && !model_.hosted) return std::nullopt;
    return fail(ErrorKind::Budget, fmt::format("{} is unpriced, so the cost limit cannot be kept", model_.label()),
                "Set its input and output prices under `models` in the config (0 if it is free).");
  }
  if (most_cost(request_bytes, wanted) == 0) return std::nullopt;
  const auto afforded = [&](double dollars, std::size_t least, std::size_t most) {
    while (most > least && most_cost(request_bytes, most) > dollars) most = std::max(least, most * 9 / 10);
    return most;
  };
  while (true) {
    const double left = *limit - run_.budget->spent().dollars;
    const std::size_t ample = afforded(left, kLeastUsefulOutput, std::min(wanted, kAmpleOutput));
    if (const double cost = most_cost(request_bytes, ample); cost > left) {
      return fail(ErrorKind::Budget,
                  fmt::format("a call to {} could cost ${:.4f}, and ${:.4f} of the ${:g} limit is left", model_.label(),
                              cost, std::max(0.0, left), *limit),
                  "Raise --max-cost, or choose a cheaper model.");
    }
    // Beyond an ample reply, a call takes at most half of what is left, so that others can run beside it.
    std::size_t output = wanted;
    double share = left;
    do {
      share /= 2;
      output = afforded(share, ample, output);
      if (const double cost = most_cost(request_bytes, output); run_.budget->reserve(cost)) {
        reserved_ = cost;
        return output;
      }
    } while (output > ample);
    STET_TRY(run_.sleep_for(std::chrono::milliseconds(20)));
  }
}

void Meter::charge(const Usage& used) {
  attempted_ = true;
  const auto dollars = used.dollars ? used.dollars : entry_.cost_of(used);
  const bool billed = used.input_tokens + used.output_tokens > 0;
  run_.budget->settle(std::exchange(reserved_, 0), {billed ? 1 : 0, billed && !dollars ? 1 : 0, used.input_tokens,
                                                    used.output_tokens, dollars.value_or(0)});
  add_usage(total_, {used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens,
                     billed ? dollars : dollars.value_or(0)});
}

void Meter::charge_abandoned(Usage seen) {
  if (reserved_ > 0 && !seen.dollars) {
    seen.dollars = reserved_;
    run_.warn(fmt::format("A call to {} broke off but may be billed, so it counts as the most it can cost, ${:.4f}.",
                          model_.label(), reserved_));
  }
  charge(seen);
}

Usage Meter::close(std::string_view outcome) {
  if (total_.input_tokens + total_.output_tokens == 0 && !entry_.cost_of({})) total_.dollars.reset();
  if (!attempted_) return total_;
  const auto latency = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start_);
  const json::value body = to_json(UsageRecord{.provider = model_.provider,
                                               .model = model_.model,
                                               .purpose = purpose_,
                                               .input_tokens = total_.input_tokens,
                                               .output_tokens = total_.output_tokens,
                                               .cache_read_tokens = total_.cache_read_tokens,
                                               .cache_write_tokens = total_.cache_write_tokens,
                                               .cost = total_.dollars,
                                               .latency_ms = latency.count(),
                                               .outcome = std::string(outcome)});
  log_event("model.call", body.get_object());
  const Result<> stored = store_usage(store_, config_.sources.root, body);
  if (!stored) run_.warn("A model call was not recorded: " + stored.error().message + ".");
  return total_;
}

}  // namespace stet::model
