#include "infra/model/wire/failure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include "core/base/strings.h"

namespace stet::model {
namespace {

bool has_phrase(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return text.contains(phrase); });
}

/// `all` is the whole error in lower case, since each provider puts its codes somewhere else.
ErrorKind kind_of_error(int status, std::string_view all) {
  if (status == 402 ||
      has_phrase(all, {"insufficient_quota", "spend_limit_reached", "billing_error", "credit balance is too low"}) ||
      (status == 429 && all.contains("perday")) || (status == 403 && has_phrase(all, {"billing", "payment"}))) {
    return ErrorKind::Quota;
  }
  if (status == 401 || status == 403 ||
      has_phrase(
          all, {"api_key_invalid", "invalid_api_key", "authentication_error", "permission_error", kWorkspaceHeader})) {
    return ErrorKind::Auth;
  }
  if (all.contains(kOverAllowance)) return ErrorKind::Context;  // It comes with the code of a rate limit.
  if (status == 429 || all.contains("rate_limit")) return ErrorKind::Rate;
  if (status == 413 ||
      has_phrase(all, {"context_length_exceeded", "exceed_context_size", "prompt is too long", "prompt too long",
                       "maximum context length", "maximum number of tokens allowed", "exceeds the context",
                       "exceed context limit", "longer than the context", "context size has been exceeded",
                       "larger than the max context", "too large to process", "maximum model length",
                       "input is too long", "input length exceeds"})) {
    return ErrorKind::Context;
  }
  if (status == 404 || has_phrase(all, {"model_not_found", "not_found_error", "model_decommissioned", "invalid_model",
                                        "model not exist", "model identifier is invalid", "not a valid model"}))
    return ErrorKind::Model;
  if (status == 408 || status == 409 || status >= 500) return ErrorKind::Server;
  return status != 0 || has_phrase(all, {"invalid_request", "invalid_prompt"}) ? ErrorKind::Request : ErrorKind::Server;
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : trim(text)) {
    if (!is_space(c) || !line.ends_with(' ')) line += is_space(c) ? ' ' : c;
  }
  return line;
}

const json::value& error_in(const json::value& body) {
  const json::value& outer = body.is_array() && !body.get_array().empty() ? body.get_array().front() : body;
  return field(outer, "error").is_null() ? outer : field(outer, "error");
}

std::string own_message(const json::value& error) {
  if (error.is_string()) return std::string(error.get_string());
  for (const std::string_view key : {"message", "detail", "Message"}) {
    if (auto message = string_field(error, key)) return *std::move(message);
  }
  return write_json(error);
}

/// OpenRouter says only "Provider returned error", and passes on what that provider said beside it.
std::string message_of_error(const json::value& error) {
  const json::value& metadata = field(error, "metadata");
  const json::value& raw = field(metadata, "raw");
  if (raw.is_null()) return own_message(error);
  const json::value cause = raw.is_string() ? parse_json(raw.get_string()).value_or(raw) : raw;
  return fmt::format("{}: {}", string_field(metadata, "provider_name").value_or(own_message(error)),
                     own_message(error_in(cause)));
}

Failure read_error(int status, const json::value& body) {
  const json::value& error = error_in(body);
  const auto inner = integer_field(error, "code").value_or(integer_field(error, "status_code").value_or(0));
  const int meant = status == 0 && inner >= 400 && inner < 600 ? static_cast<int>(inner) : status;
  const std::string message = on_one_line(message_of_error(error));

  Failure failure(Error{kind_of_error(meant, to_lower(write_json(error))), message});
  if (status != 0) failure.error.message = fmt::format("HTTP {}{}{}", status, message.empty() ? "" : ": ", message);
  failure.status = status;
  failure.wording = to_lower(fmt::format("{} {} {}", message, string_field(error, "code").value_or(""),
                                         string_field(error, "param").value_or("")));
  failure.may_pass = (failure.error.kind == ErrorKind::Rate || failure.error.kind == ErrorKind::Server) && meant != 501;
  for (const json::value& detail : array_field(error, "details")) {
    if (const auto delay = string_field(detail, "retryDelay"); delay && !delay->empty() && is_digit(delay->front())) {
      failure.wait = std::chrono::milliseconds(
          static_cast<std::int64_t>(std::min(std::strtod(delay->c_str(), nullptr), 1e9) * 1000));
    }
  }
  return failure;
}

bool is_key_character(char c) { return is_alnum(c) || c == '-' || c == '_' || c == '*'; }

bool reveals_key(std::string_view word, std::string_view key) {
  constexpr std::size_t kTelling = 8;
  if (word == key || (word.contains("**") && word.find_first_not_of('*') != std::string_view::npos)) return true;
  return key.size() >= 2 * kTelling &&
         (word.contains(key.substr(0, kTelling)) || word.contains(key.substr(key.size() - kTelling)) ||
          (word.size() >= kTelling && key.contains(word)));
}

}  // namespace

Failure::Failure(Error cause) : error(std::move(cause)), may_pass(error.kind == ErrorKind::Network) {}

bool Failure::mentions(std::initializer_list<std::string_view> phrases) const { return has_phrase(wording, phrases); }

bool was_abandoned(const Failure& failure, const Run& run) {
  // A server that was never reached comes with a hint.
  return failure.error.kind == ErrorKind::Network && (failure.error.hint.empty() || !run.check());
}

Failure failure_of(const HttpResponse& response) {
  const std::string_view text = trim(response.body);
  const json::value as_text = json::string(text.starts_with('<') ? "" : text);
  Failure failure = read_error(response.status, parse_json(text).value_or(as_text));
  if (const auto wait = retry_after(response)) failure.wait = wait;
  if (const auto advice = response.header("x-should-retry")) {
    failure.may_pass = *advice == "true" && (failure.may_pass || failure.error.kind == ErrorKind::Request);
  }
  return failure;
}

Attempt<> check_for_error(const json::value& body) {
  const json::value& error = field(body, "error");
  if (error.is_object() || (error.is_string() && !error.get_string().empty()) || field(body, "type") == "error" ||
      field(body, "object") == "error") {
    return std::unexpected(read_error(0, body));
  }
  return {};
}

std::string without_key(std::string_view text, std::string_view key) {
  if (key.empty()) return std::string(text);
  const std::string whole_keys_gone = key.size() >= 6 ? replace_all(text, key, "[key]") : std::string(text);
  std::string clean;
  for (std::string_view rest = whole_keys_gone; !rest.empty();) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_key_character) - rest.begin());
    const std::string_view word = rest.substr(0, std::max<std::size_t>(length, 1));
    clean.append(reveals_key(word, key) ? "[key]" : word);
    rest.remove_prefix(word.size());
  }
  return clean;
}

}  // namespace stet::model
