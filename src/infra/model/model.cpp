#include "infra/model/model.h"

#include <fmt/format.h>

namespace stet::model {

Message user_message(std::string text) { return {.role = Role::User, .text = std::move(text)}; }
Message assistant_message(std::string text) { return {.role = Role::Assistant, .text = std::move(text)}; }

Message Reply::as_message() const {
  return {.role = Role::Assistant, .text = text, .tool_calls = tool_calls, .native = native};
}

std::string ModelInfo::label() const { return model.empty() ? provider : provider + "/" + model; }

Result<Reply> Model::ask(const Request& request, const Run& run) {
  Reply reply = STET_TRY(send(request, run));
  STET_TRY(check_finished(reply, info()));
  return reply;
}

Result<> check_finished(const Reply& reply, const ModelInfo& model) {
  if (reply.stop == Stop::Truncated) {
    return fail(ErrorKind::Reply,
                fmt::format("the reply of {} was cut off after {} tokens", model.label(), reply.usage.output_tokens),
                reply.short_of_money
                    ? "The cost limit allowed no more. Raise --max-cost, or ask for less at once."
                    : fmt::format("Ask for less at once, or raise providers.{}.maxTokens or the model's window.",
                                  model.provider));
  }
  if (reply.stop == Stop::Refused) {
    return fail(
        ErrorKind::Reply,
        fmt::format("{} refused the request{}{}", model.label(), reply.refusal.empty() ? "" : ": ", reply.refusal),
        "Reword it, or try another model.");
  }
  return {};
}

}  // namespace stet::model
