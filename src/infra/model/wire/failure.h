// One reading of every provider's errors.
#pragma once
#include <chrono>
#include <expected>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/json.h"
#include "infra/system/http_client.h"

namespace stet::model {

/// Why one attempt failed, with what it takes to choose the next step.
struct Failure {
  Failure(Error cause);  // Implicit, so that STET_TRY and fail() work in a function that gives an Attempt.

  Error error;
  int status = 0;       ///< Of the HTTP response; 0 if the error came after a 200, or not from the server.
  std::string wording;  ///< The server's message, code and parameter, in lower case.
  bool may_pass = false;
  std::optional<std::chrono::milliseconds> wait;

  /// Whether `wording` has one of these.
  [[nodiscard]] bool mentions(std::initializer_list<std::string_view> phrases) const;
};

/// How Groq and OpenAI say that one request passes the account's tokens for a minute.
inline constexpr std::string_view kOverAllowance = "request too large for";
/// What Anthropic asks of a key that is not tied to one workspace.
inline constexpr std::string_view kWorkspaceHeader = "anthropic-workspace-id";

template <class T = void>
using Attempt = std::expected<T, Failure>;

[[nodiscard]] Failure failure_of(const HttpResponse& response);
/// The error that a body or an event holds although its status was 200, if any.
[[nodiscard]] Attempt<> check_for_error(const json::value& body);
/// Whether the request reached the server, and the wait for its end was given up.
[[nodiscard]] bool was_abandoned(const Failure& failure, const Run& run);

/// `text` without `key`, or the parts of it that servers repeat.
[[nodiscard]] std::string without_key(std::string_view text, std::string_view key);

}  // namespace stet::model
