#include "infra/model/endpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/base/strings.h"
#include "core/base/url.h"
#include "infra/config/providers.h"
#include "infra/model/hints.h"
#include "infra/model/wire/wire.h"
#include "infra/system/log.h"

namespace stet::model {
namespace {

using std::chrono::milliseconds;

milliseconds backoff(std::size_t retries) {
  const auto ceiling = std::min<std::uint32_t>(8000, 500U << std::min<std::size_t>(retries, 4));
  return milliseconds(ceiling / 2 + std::random_device()() % (ceiling / 2));
}

/// How long to wait for the next try, or nothing if there is none.
std::optional<milliseconds> next_wait(const Failure& failure, std::size_t retries, std::size_t most, const Run& run) {
  constexpr milliseconds kLongestWait = std::chrono::minutes(2);
  // A server that was never reached, for a cause that the user must mend, gets one more try. Bad replies are billed.
  if (failure.error.kind == ErrorKind::Network && !failure.error.hint.empty()) most = std::min<std::size_t>(most, 1);
  if (failure.error.kind == ErrorKind::Reply) most = std::min<std::size_t>(most, 2);
  if (!failure.may_pass || retries >= most) return {};
  const milliseconds wait = failure.wait ? *failure.wait + backoff(0) / 10 : backoff(retries);
  if (wait > kLongestWait || (run.deadline && std::chrono::steady_clock::now() + wait >= *run.deadline)) return {};
  return wait;
}

}  // namespace

HttpRequest Endpoint::request_for(std::string_view path, const json::value& body) const {
  HttpRequest request{.url = provider_.base_url + std::string(path), .stall_timeout = provider_.stall_timeout};
  if (!provider_.url_query.empty()) request.url += (path.contains('?') ? "&" : "?") + provider_.url_query;
  config::Headers headers = provider_.headers;
  std::erase_if(headers, [](const auto& header) { return header.second.empty(); });
  if (!body.is_null()) {
    request.method = "POST";
    request.body = write_json(body);
    headers.emplace("content-type", "application/json");
  }
  if (provider_.api == config::Api::Anthropic) headers.emplace("anthropic-version", "2023-06-01");
  if (!provider_.api_key.empty()) {
    headers.emplace(provider_.key_header,
                    (provider_.key_header == config::kBearerHeader ? "Bearer " : "") + provider_.api_key);
  }
  request.headers.assign(headers.begin(), headers.end());
  return request;
}

Attempt<json::value> Endpoint::fetch_json(std::string_view path, const json::value& body, const Run& run) const {
  const HttpResponse response = STET_TRY(http_fetch(request_for(path, body), run));
  if (response.status / 100 != 2) return std::unexpected(failure_of(response));
  auto value = parse_json(response.body);
  if (!value) return fail(ErrorKind::Reply, "the server's answer is not JSON", "Check the provider's api and baseUrl.");
  STET_TRY(check_for_error(*value));
  return Attempt<json::value>(std::in_place, std::move(*value));
}

Result<> Endpoint::persist(std::string_view model, const Run& run,
                           const std::function<Attempt<>(const Run&)>& attempt) const {
  if (!provider_.problem.empty()) {
    return fail(ErrorKind::Auth, fmt::format("{}: {}", provider_.name, provider_.problem),
                "Set it, or choose another provider with --provider.");
  }
  const Run limited = run.within(provider_.timeout);
  std::string last_failure;
  for (std::size_t retries = 0;; ++retries) {
    STET_TRY(run.check());
    const Attempt<> outcome = attempt(limited);
    if (outcome) return {};
    Error error = explained(outcome.error(), model);
    if (run.check() && !limited.check()) error.hint = fmt::format("Raise providers.{}.timeout.", provider_.name);
    if (error.kind == ErrorKind::Budget && retries > 0) error.message = last_failure + "; " + error.message;
    last_failure = error.message;
    const auto wait = next_wait(outcome.error(), retries, provider_.max_retries, limited);
    if (!wait) return std::unexpected(std::move(error));
    log_event("model.retry", {{"provider", provider_.name},
                              {"kind", name_of(error.kind)},
                              {"status", outcome.error().status},
                              {"waitMs", wait->count()}});
    run.progress(provider_.name, fmt::format("{} error, trying again in {:.0f} s", name_of(error.kind),
                                             std::max(1.0, static_cast<double>(wait->count()) / 1000)));
    STET_TRY(limited.sleep_for(*wait));
  }
}

std::string Endpoint::quoted(std::string text) const {
  constexpr std::size_t kLongest = 500;
  for (const std::string& secret : config::secrets_of(provider_)) text = without_key(text, secret);
  if (text.ends_with('.')) text.pop_back();
  return shortened(text, kLongest);
}

Error Endpoint::explained(const Failure& failure, std::string_view model) const {
  if (failure.error.kind == ErrorKind::Cancelled || failure.error.kind == ErrorKind::Budget) return failure.error;
  return {failure.error.kind == ErrorKind::Limit ? ErrorKind::Reply : failure.error.kind,
          fmt::format("{}: {}", provider_.name, quoted(failure.error.message)),
          failure.error.hint.empty() ? hint_for(failure, config_, provider_, model) : failure.error.hint};
}

Result<std::vector<std::string>> Endpoint::list_models(const Run& run) const {
  using enum config::Api;
  const auto api = provider_.api;
  const std::string path = api == Ollama      ? "/api/tags"
                           : api == Gemini    ? gemini_version(provider_) + "/models"
                           : api == Anthropic ? "/v1/models"
                                              : "/models";
  std::vector<std::string> ids;
  STET_TRY(persist("", run, [&](const Run& limited) -> Attempt<> {
    const json::value listing = STET_TRY(fetch_json(path, nullptr, limited));
    const bool by_name = api == Ollama || api == Gemini;
    for (const json::value& entry : array_field(listing, by_name ? "models" : "data")) {
      if (auto id = string_field(entry, by_name ? "name" : "id")) ids.push_back(std::move(*id));
    }
    return {};
  }));
  return ids;
}

Result<std::string> Endpoint::pick_model(bool embedding, const Run& run) const {
  const std::string hint = embedding ? "Set embeddings.model." : fmt::format("Set providers.{}.model.", provider_.name);
  // The first of a host's hundreds of models could be its dearest.
  if (provider_.problem.empty() && provider_.api != config::Api::Ollama && !is_loopback_url(provider_.base_url)) {
    return fail(ErrorKind::Model, provider_.name + " has no model set", hint);
  }
  const auto ids = STET_TRY(list_models(run));
  for (const std::string& id : ids) {
    const std::string lower = to_lower(id);
    if ((lower.contains("embed") || lower.contains("minilm") || lower.contains("bge")) == embedding) return id;
  }
  if (embedding && ids.size() == 1) return ids.front();
  return fail(ErrorKind::Model, fmt::format("{} lists no {} model", provider_.name, embedding ? "embedding" : "chat"),
              provider_.api == config::Api::Ollama ? "Fetch one with `ollama pull`." : hint);
}

}  // namespace stet::model
