#include "infra/config/providers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "core/base/strings.h"
#include "core/base/url.h"
#include "infra/config/address.h"
#include "infra/config/values.h"
#include "infra/system/environment.h"

namespace stet::config {
namespace {

struct WellKnown {
  std::string_view name;
  Api api;
  std::string_view base_url;  ///< Empty if each account has its own, which then tells the format too.
  std::string_view url_variable;
  std::array<std::string_view, 2> key_variables;  ///< The first that is set wins.
  std::string_view found_by;                      ///< The variable that enables it when nothing is configured.
  std::string_view headers_variable;
};

constexpr std::string_view kTokenVariable = "ANTHROPIC_AUTH_TOKEN";
// clang-format off
constexpr std::array<WellKnown, 13> kWellKnown{{
  {"anthropic", Api::Anthropic, "https://api.anthropic.com", "ANTHROPIC_BASE_URL", {"ANTHROPIC_API_KEY", kTokenVariable}, "ANTHROPIC_API_KEY", "ANTHROPIC_CUSTOM_HEADERS"},
  {"openai", Api::OpenAiResponses, "https://api.openai.com/v1", "OPENAI_BASE_URL", {"OPENAI_API_KEY"}, "OPENAI_API_KEY", "OPENAI_CUSTOM_HEADERS"},
  {"gemini", Api::Gemini, "https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", {"GOOGLE_API_KEY", "GEMINI_API_KEY"}, "GEMINI_API_KEY"},
  {"ollama", Api::Ollama, "http://127.0.0.1:11434", "OLLAMA_HOST", {"OLLAMA_API_KEY"}, "OLLAMA_HOST"},
  {"openrouter", Api::OpenAiChat, "https://openrouter.ai/api/v1", "", {"OPENROUTER_API_KEY"}},
  {"groq", Api::OpenAiChat, "https://api.groq.com/openai/v1", "", {"GROQ_API_KEY"}},
  {"deepseek", Api::OpenAiChat, "https://api.deepseek.com/v1", "", {"DEEPSEEK_API_KEY"}},
  {"mistral", Api::OpenAiChat, "https://api.mistral.ai/v1", "", {"MISTRAL_API_KEY"}},
  {"azure", Api::OpenAiChat, "", "AZURE_OPENAI_ENDPOINT", {"AZURE_OPENAI_API_KEY"}},
  {"bedrock", Api::OpenAiChat, "", "", {"AWS_BEARER_TOKEN_BEDROCK"}},
  {"llamacpp", Api::OpenAiChat, "http://127.0.0.1:8080/v1"},
  {"vllm", Api::OpenAiChat, "http://127.0.0.1:8000/v1"},
  {"lmstudio", Api::OpenAiChat, "http://127.0.0.1:1234/v1"},
}};
// clang-format on

const WellKnown* well_known(std::string_view name) {
  const auto* found = std::ranges::find(kWellKnown, name, &WellKnown::name);
  return found == kWellKnown.end() ? nullptr : found;
}

const WellKnown& maker_of(Api api) {
  return *std::ranges::find(kWellKnown, api == Api::OpenAiChat ? Api::OpenAiResponses : api, &WellKnown::api);
}

std::string variable_or_empty(std::string_view name) {
  return name.empty() ? "" : std::string(trim(environment_variable(std::string(name)).value_or("")));
}

/// A well-known service's bare host stands for its base URL.
void add_usual_path(Provider& provider) {
  for (const WellKnown& known : kWellKnown) {
    if (known.base_url.starts_with(provider.base_url + "/") && known.base_url.starts_with("https://") &&
        provider.api != Api::Anthropic) {
      provider.base_url = known.base_url;
    }
  }
}

void find_credentials(Provider& provider, const WellKnown& maker) {
  for (const std::string_view name : maker.key_variables) {
    if (!provider.api_key.empty()) break;
    provider.api_key = variable_or_empty(name);
    if (name == kTokenVariable && !provider.api_key.empty()) provider.key_header = kBearerHeader;
  }
  Headers more;
  if (const auto read = read_header_lines(more, variable_or_empty(maker.headers_variable)); !read) {
    provider.problem = fmt::format("{} {}", maker.headers_variable, read.error().message);
  }
  provider.headers.merge(more);
  const bool needs_key = provider.base_url == maker.base_url && !is_loopback_url(provider.base_url) &&
                         !provider.headers.contains(std::string(kBearerHeader)) &&
                         !provider.headers.contains(std::string(key_header_for(provider)));
  if (provider.api_key.empty() && needs_key && provider.problem.empty()) {
    provider.problem = fmt::format("{} is not set", maker.found_by.empty() ? maker.key_variables[0] : maker.found_by);
  }
}

Result<> complete(Provider& provider) {
  if (provider.name == kBuiltin) {
    return fail(ErrorKind::Config, "builtin cannot be listed under providers", "Write `provider: builtin` instead.");
  }
  const WellKnown* known = well_known(provider.name);
  if (known == nullptr && !provider.api && provider.base_url.empty() && provider.problem.empty()) {
    return fail(ErrorKind::Config, fmt::format("providers.{} has neither api nor baseUrl", provider.name),
                fmt::format("Set baseUrl, or use one of the names {}.",
                            join(kWellKnown | std::views::transform(&WellKnown::name), ", ")));
  }
  const bool own_url = !provider.base_url.empty();
  if (!provider.api && known != nullptr && !known->base_url.empty()) provider.api = known->api;
  const WellKnown& maker = known != nullptr ? *known : maker_of(provider.api.value_or(Api::OpenAiChat));
  if (!own_url) provider.base_url = variable_or_empty(maker.url_variable);
  if (provider.base_url.empty()) provider.base_url = maker.base_url;
  if (!provider.api) provider.api = api_in_url(provider.base_url).value_or(Api::OpenAiChat);
  if (provider.base_url.empty()) {
    if (provider.problem.empty()) provider.problem = fmt::format("providers.{}.baseUrl is not set", provider.name);
    return {};
  }
  read_address(provider);
  if (url_origin(provider.base_url).empty()) {
    provider.problem = fmt::format("{} is not an http or https URL", own_url ? "providers." + provider.name + ".baseUrl"
                                                                             : std::string(maker.url_variable));
  } else {
    add_usual_path(provider);
  }
  // A maker's key goes only to that maker, never to some other server that speaks its format.
  if (known != nullptr || !own_url) {
    find_credentials(provider, maker);
  } else if (is_at_maker(provider)) {
    find_credentials(provider, maker_of(*provider.api));
  }
  if (provider.key_header.empty()) provider.key_header = key_header_for(provider);
  return {};
}

/// A well-known name needs no entry of its own.
Result<> require_provider(Config& config, std::string& name, std::string_view named_by, bool enabled) {
  name = to_lower(trim(name));
  if (name.empty() || name == kBuiltin || config.find_provider(name) != nullptr) return {};
  if (well_known(name) != nullptr) {
    config.providers.push_back({.name = name, .enabled = enabled});
    return {};
  }
  Strings names{std::string(kBuiltin)};
  for (const Provider& provider : config.providers) names.push_back(provider.name);
  for (const WellKnown& known : kWellKnown) {
    if (config.find_provider(known.name) == nullptr) names.emplace_back(known.name);
  }
  const auto near = nearest_names(name, names);
  return fail(ErrorKind::Config, fmt::format("{} names \"{}\", which is not a provider", named_by, shortened(name, 40)),
              near.empty() ? fmt::format("The providers are {}.", join(names, ", "))
                           : fmt::format("Did you mean {}?", near.front()));
}

void discover(Config& config) {
  for (const WellKnown& known : kWellKnown) {
    const bool by_token = known.api == Api::Anthropic && !variable_or_empty(kTokenVariable).empty();
    if (by_token || !variable_or_empty(known.found_by).empty()) {
      config.providers.push_back({.name = std::string(known.name)});
    }
  }
}

Result<> enable_only(Config& config, std::string_view chosen) {
  Strings names;
  for (const std::string_view part : split(chosen, ',')) {
    if (!is_blank(part)) STET_TRY(require_provider(config, names.emplace_back(part), "--provider", true));
  }
  if (names.empty()) return fail(ErrorKind::Usage, "--provider names no provider");
  for (Provider& provider : config.providers) provider.enabled = std::ranges::count(names, provider.name) > 0;
  config.provider = names.front();
  return {};
}

Result<> require_helpers(Config& config) {
  STET_TRY(require_provider(config, config.annotation.model.provider, "annotation.provider", false));
  STET_TRY(require_provider(config, config.planning.model.provider, "planning.provider", false));
  STET_TRY(require_provider(config, config.merge.model.provider, "merge.provider", false));
  STET_TRY(require_provider(config, config.context.model.provider, "context.provider", false));
  STET_TRY(require_provider(config, config.embeddings.provider, "embeddings.provider", false));
  for (const std::string& voter : config.annotation.ensemble) {
    std::string name = voter.substr(0, voter.find('/'));
    STET_TRY(require_provider(config, name, "annotation.ensemble", false));
  }
  return {};
}

std::string first_usable(const std::vector<Provider>& providers) {
  auto found = std::ranges::find_if(providers, [](const Provider& p) { return p.enabled && p.problem.empty(); });
  if (found == providers.end()) found = std::ranges::find(providers, true, &Provider::enabled);
  return found == providers.end() ? "" : found->name;
}

}  // namespace

Result<> resolve_providers(Config& config, std::string_view chosen, std::string_view model) {
  if (!chosen.empty()) {
    STET_TRY(enable_only(config, chosen));
  } else if (config.provider.empty() && config.providers.empty()) {
    discover(config);
  }
  STET_TRY(require_provider(config, config.provider, "provider", true));
  STET_TRY(require_helpers(config));
  for (Provider& provider : config.providers) STET_TRY(complete(provider));
  if (config.provider.empty()) config.provider = first_usable(config.providers);

  const bool none_enabled = std::ranges::none_of(config.providers, &Provider::enabled);
  if (config.provider == kBuiltin && none_enabled) config.providers.clear();  // Then nothing at all is sent.
  const auto main = std::ranges::find(config.providers, config.provider, &Provider::name);
  if (main != config.providers.end() && !model.empty()) main->model = trim(model);
  if (config.provider.empty() && !config.sources.model.empty()) {
    return fail(ErrorKind::Config, "--model needs a provider, and none is set",
                "Add --provider NAME, or run `stet init`.");
  }
  return {};
}

std::string_view variable_that_finds(std::string_view provider) {
  const WellKnown* known = well_known(provider);
  return known != nullptr ? known->found_by : "";
}

Strings secrets_of(const Provider& provider) {
  Strings secrets{provider.api_key};
  // A scheme such as "Bearer" comes first, and a server may repeat the rest alone.
  for (const auto& [name, value] : provider.headers) secrets.push_back(value.substr(value.find(' ') + 1));
  std::erase(secrets, "");
  std::ranges::sort(secrets, std::ranges::greater(), &std::string::size);
  return secrets;
}

bool is_at_maker(const Provider& provider) { return provider.base_url == maker_of(*provider.api).base_url; }

bool stands_for_maker(const Provider& provider) {
  return is_at_maker(provider) || is_vertex(provider) || provider.name == maker_of(*provider.api).name;
}

}  // namespace stet::config
