#include "infra/config/address.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/url.h"

namespace stet::config {
namespace {

struct Route {
  std::string_view path;
  Api api;
};

constexpr auto kRoutes = std::to_array<Route>({
    {"/chat/completions", Api::OpenAiChat},
    {"/embeddings", Api::OpenAiChat},
    {"/responses", Api::OpenAiResponses},
    {"/messages", Api::Anthropic},
    {"/api/chat", Api::Ollama},
    {":generateContent", Api::Gemini},
    {":streamGenerateContent", Api::Gemini},
});

constexpr std::string_view kGooglesModels = "/publishers/google";
constexpr std::string_view kDeployments = "/openai/deployments/";

std::string_view without_query(std::string_view url) {
  url = url.substr(0, url.find('?'));
  while (url.ends_with('/')) url.remove_suffix(1);
  return url;
}

bool is_bare_host(std::string_view url) { return url.find('/', url.find("://") + 3) == std::string_view::npos; }

bool ends_in_vertex_location(std::string_view url) {
  static const Regex location(R"(/projects/[^/]+/locations/[^/]+\z)");
  return url.contains("/projects/") && location.search(url);
}

bool speaks_openai(const Provider& provider) {
  return provider.api == Api::OpenAiChat || provider.api == Api::OpenAiResponses;
}

bool is_azure(const Provider& provider) {
  return speaks_openai(provider) &&
         (provider.name == "azure" || url_origin(provider.base_url).ends_with(".azure.com:443") ||
          provider.base_url.contains(kDeployments) || query_value(provider.url_query, "api-version"));
}

bool is_bedrock(const Provider& provider) {
  return provider.name == "bedrock" || url_origin(provider.base_url).contains("://bedrock-");
}

/// As OLLAMA_HOST is read: the scheme, the host and the port are each optional.
std::string with_scheme(std::string url, Api api) {
  if (url.contains("://")) return url;
  if (url.starts_with(':')) url.insert(0, "127.0.0.1");
  const std::size_t host_end = std::min(url.find('/'), url.size());
  const std::string_view host = std::string_view(url).substr(0, host_end);
  if (api == Api::Ollama && (!host.contains(':') || host.ends_with(']'))) url.insert(host_end, ":11434");
  return (api == Api::Ollama || is_loopback_url("http://" + url) ? "http://" : "https://") + url;
}

void drop_ending(std::string& url, std::string_view end) {
  if (url.ends_with(end) && url.size() - end.size() > url.find("://") + 2) url.resize(url.size() - end.size());
}

void read_gemini_address(Provider& provider) {
  std::string& url = provider.base_url;
  constexpr std::string_view kModels = "/models/";
  if (const std::size_t at = url.rfind(kModels); at != std::string::npos && !url.contains("://models/")) {
    const std::string id = url.substr(at + kModels.size());
    if (!id.contains('/') && provider.model.empty()) provider.model = url_decoded(id);
    if (!id.contains('/')) url.resize(at);
  }
  drop_ending(url, "/models");
  drop_ending(url, "/v1beta");
  if (is_bare_host(url) && url.ends_with("aiplatform.googleapis.com")) url.append("/v1").append(kGooglesModels);
  if (ends_in_vertex_location(url)) url += kGooglesModels;
  // Google's samples put the key in the query. Stet sends it in a header, and writes the query itself.
  if (provider.api_key.empty()) provider.api_key = query_value(provider.url_query, "key").value_or("");
  provider.url_query.clear();
}

void read_openai_address(Provider& provider) {
  std::string& url = provider.base_url;
  if (const std::size_t at = url.find(kDeployments); at != std::string::npos && provider.model.empty()) {
    provider.model = url_decoded(url.substr(at + kDeployments.size()));
  }
  // Bedrock's samples show /model/ID/converse, a format of its own. The same host serves OpenAI's.
  constexpr std::string_view kModel = "/model/";
  if (const std::size_t at = url.find(kModel); at != std::string::npos && is_bedrock(provider)) {
    const std::string route = url.substr(at + kModel.size());
    if (provider.model.empty()) provider.model = url_decoded(route.substr(0, route.rfind('/')));
    url.resize(at);
  }
  if (!provider.url_query.empty() || (!is_azure(provider) && !is_bedrock(provider))) return;
  if (is_bare_host(url)) url += "/openai";
  if (url.ends_with("/openai")) url += "/v1";
}

}  // namespace

std::optional<Api> api_in_url(std::string_view url) {
  url = without_query(url);
  for (const Route& route : kRoutes) {
    if (url.ends_with(route.path)) return route.api;
  }
  if (url.contains(kGooglesModels) || ends_in_vertex_location(url) || url.ends_with("aiplatform.googleapis.com")) {
    return Api::Gemini;
  }
  return url.ends_with("/anthropic") ? std::optional(Api::Anthropic) : std::nullopt;
}

void read_address(Provider& provider) {
  const std::string whole = replace_all(with_scheme(provider.base_url, *provider.api), "://0.0.0.0", "://127.0.0.1");
  if (whole.contains('?')) provider.url_query = whole.substr(whole.find('?') + 1);
  provider.base_url = without_query(whole);
  for (const Route& route : kRoutes) drop_ending(provider.base_url, route.path);
  if (speaks_openai(provider)) return read_openai_address(provider);
  if (provider.api == Api::Gemini) return read_gemini_address(provider);
  drop_ending(provider.base_url, "/v1");
  if (provider.api == Api::Ollama) drop_ending(provider.base_url, "/api");
}

std::string_view key_header_for(const Provider& provider) {
  const std::string& key = provider.api_key;
  if (provider.api == Api::Anthropic) return is_bedrock(provider) ? kBearerHeader : "x-api-key";
  if (provider.api == Api::Gemini) {
    const bool is_api_key = key.starts_with("AIza") || key.starts_with("AQ.");
    const bool is_token = key.starts_with("ya29.") || (provider.base_url.contains("/projects/") && !is_api_key);
    return is_token ? kBearerHeader : "x-goog-api-key";
  }
  const bool is_web_token = key.starts_with("eyJ") && std::ranges::count(key, '.') == 2;  // From Entra ID.
  return is_azure(provider) && !is_web_token ? "api-key" : kBearerHeader;
}

bool is_vertex(const Provider& provider) {
  return provider.api == Api::Gemini && provider.base_url.ends_with(kGooglesModels);
}

}  // namespace stet::config
