#include "infra/model/catalog.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/embedded.h"
#include "infra/config/providers.h"
#include "infra/system/environment.h"
#include "infra/system/http_client.h"

namespace stet::model {
namespace {

const json::value& built_in_catalog() {
  static const json::value catalog = parse_json(embedded_file("data/models.json").value()).value();
  return catalog;
}

std::string_view without_date(std::string_view id) {
  if (id.ends_with("-latest")) return id.substr(0, id.rfind('-'));
  const std::size_t year = id.rfind("-20");
  const bool dated = year != std::string_view::npos && id.size() - year >= 9 &&
                     id.find_first_not_of("0123456789-", year) == std::string_view::npos;
  return dated ? id.substr(0, year) : id;
}

std::string today() { return iso_time(now_ms()).substr(0, 10); }

std::string_view family_of(config::Api api) {
  return api == config::Api::OpenAiChat || api == config::Api::OpenAiResponses ? "openai" : name_of(api);
}

template <class T>
std::optional<T> own_or_built_in(const std::optional<T>& own, const json::value& entry, std::string_view key) {
  const auto built_in = number_field(entry, key);
  return own || !built_in ? own : static_cast<T>(*built_in);
}

}  // namespace

std::optional<double> CatalogEntry::cost_of(const Usage& usage) const {
  if (!facts.input || (!facts.output && usage.output_tokens > 0)) return {};
  const auto fresh = std::max<std::int64_t>(0, usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens);
  const double input = static_cast<double>(fresh) * *facts.input +
                       static_cast<double>(usage.cache_read_tokens) * facts.cache_read.value_or(*facts.input) +
                       static_cast<double>(usage.cache_write_tokens) * facts.cache_write.value_or(*facts.input);
  const double output = static_cast<double>(usage.output_tokens) * facts.output.value_or(0);
  const bool surcharged = usage.input_tokens > integer_field(surcharge, "above").value_or(-1) &&
                          today() >= string_field(surcharge, "from").value_or("");
  const auto factor = [&](std::string_view key) { return surcharged ? number_field(surcharge, key).value_or(1) : 1; };
  return (input * factor("input") + output * factor("output")) / 1e6;
}

CatalogEntry look_up_model(const config::Config& config, std::string_view id) {
  static const json::value none;
  const json::value& entry = field(field(built_in_catalog(), "models"), without_date(id));
  auto found = config.models.find(std::string(id));
  if (found == config.models.end()) found = config.models.find(std::string(without_date(id)));
  const config::ModelFacts own = found != config.models.end() ? found->second : config::ModelFacts{};
  // The user's own input price also replaces the prices that were derived from the maker's.
  const json::value& derived = own.input ? none : entry;

  CatalogEntry result{
      .facts = {own_or_built_in(own.context_window, entry, "contextWindow"),
                own_or_built_in(own.max_output, entry, "maxOutput"), own_or_built_in(own.input, entry, "input"),
                own_or_built_in(own.output, entry, "output"), own_or_built_in(own.cache_read, derived, "cacheRead"),
                own_or_built_in(own.cache_write, derived, "cacheWrite")},
      .surcharge = field(derived, "surcharge")};
  if (const auto date = string_field(entry, "retires")) {
    result.retirement =
        fmt::format("{} {} ({}). Use {} instead.", id, *date <= today() ? "is retired" : "will be retired", *date,
                    string_field(entry, "successor").value_or(""));
  }
  return result;
}

std::string model_id_for(const config::Provider& provider, Part part) {
  const auto makers = [&](std::string_view key) {
    const json::value& defaults = field(field(built_in_catalog(), "defaults"), family_of(*provider.api));
    return config::stands_for_maker(provider) ? string_field(defaults, key).value_or("") : "";
  };
  if (part == Part::Embedding) return makers("embedding").empty() ? provider.model : makers("embedding");
  if (part == Part::Main) return provider.model.empty() ? makers("main") : provider.model;
  if (!provider.small_model.empty()) return provider.small_model;
  // Another server, given a model of its own, will not have the maker's small one.
  const bool has_makers = provider.model.empty() || config::is_at_maker(provider);
  return has_makers && !makers("small").empty() ? makers("small") : provider.model;
}

ModelInfo describe_model(const config::Config& config, const config::Provider& provider, std::string id) {
  const auto window =
      provider.context_window ? provider.context_window : look_up_model(config, id).facts.context_window;
  // A local Ollama passes these on to its maker's servers.
  const bool relayed = provider.api == config::Api::Ollama && (id.ends_with("-cloud") || id.ends_with(":cloud"));
  return {.provider = provider.name,
          .family = std::string(family_of(*provider.api)),
          .model = std::move(id),
          .hosted = relayed || !is_loopback_url(provider.base_url),
          .context_window = window};
}

}  // namespace stet::model
