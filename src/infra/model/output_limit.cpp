#include "infra/model/output_limit.h"

#include <algorithm>

namespace stet::model {
namespace {

constexpr std::size_t kLimitAlwaysTaken = 4096;

std::size_t usual_limit(const WireCall& call) {
  constexpr std::size_t kAmpleForAnthropic = 32'000;
  constexpr std::size_t kForUnknownModel = 128'000;
  const std::size_t most = call.facts.max_output.value_or(
      std::min(kForUnknownModel, call.facts.context_window.value_or(2 * kForUnknownModel) / 2));
  return call.provider.api == config::Api::Anthropic ? std::min(most, kAmpleForAnthropic) : most;
}

}  // namespace

Result<OutputLimit> limit_output(WireCall call, std::optional<std::size_t> largest, Meter& meter) {
  const auto users = call.request.max_output_tokens;
  const std::size_t usual = usual_limit(call);
  const std::size_t wanted = users.value_or(std::min(usual, largest.value_or(usual)));
  std::optional<std::size_t> afforded;
  if (meter.is_limited()) afforded = STET_TRY(meter.reserve(write_json(write_call(call).body).size(), wanted));
  const bool needed =
      users || call.provider.api == config::Api::Anthropic || (afforded && afforded != call.facts.max_output);
  if (!needed) return OutputLimit{};
  const std::size_t tokens = afforded.value_or(wanted);
  return OutputLimit{.tokens = tokens, .is_stets = !users, .is_budgets = tokens < wanted};
}

std::optional<std::size_t> smaller_limit(const OutputLimit& sent, const Failure& failure) {
  if (!sent.is_stets || *sent.tokens <= kLimitAlwaysTaken || failure.may_pass) return {};
  const bool is_of_size =
      failure.mentions({"max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens",
                        "in the completion", "in the output", kOverAllowance}) &&
      !failure.mentions({"unsupported", "not supported", "unknown", "unrecognized", "not permitted"});
  return is_of_size ? std::optional(std::max(kLimitAlwaysTaken, *sent.tokens / 4)) : std::nullopt;
}

}  // namespace stet::model
