#include "infra/model/catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/codec.h"
#include "core/base/embedded.h"
#include "core/base/url.h"
#include "infra/config/providers.h"
#include "infra/system/environment.h"
#include "infra/system/http_client.h"

namespace stet::model {
namespace {

struct MakersFacts : config::ModelFacts {
  Surcharge surcharge;
  std::string retires;  ///< A date, or empty.
  std::string successor;
};
BOOST_DESCRIBE_STRUCT(MakersFacts, (),
                      (context_window, max_output, input, output, cache_read, cache_write, surcharge, retires,
                       successor))

struct MakersDefaults {
  std::string main;
  std::string small;
  std::string embedding;
};
BOOST_DESCRIBE_STRUCT(MakersDefaults, (), (main, small, embedding))

struct CatalogFile {
  std::map<std::string, MakersDefaults, std::less<>> defaults;  ///< By family.
  std::map<std::string, MakersFacts, std::less<>> models;
};
BOOST_DESCRIBE_STRUCT(CatalogFile, (), (defaults, models))

const CatalogFile& built_in_catalog() {
  static const auto catalog =
      from_json<CatalogFile>(parse_json(embedded_file("data/models.json").value()).value()).value();
  return catalog;
}

std::string_view without_date(std::string_view id) {
  if (id.ends_with("-latest")) return id.substr(0, id.rfind('-'));
  const std::size_t year = id.rfind("-20");
  const bool dated = year != std::string_view::npos && id.size() - year >= 9 &&
                     id.find_first_not_of("0123456789-", year) == std::string_view::npos;
  return dated ? id.substr(0, year) : id;
}

MakersFacts built_in_facts(std::string_view provider, std::string_view id) {
  const auto& models = built_in_catalog().models;
  for (const std::string_view name : {id, without_date(id)}) {
    auto found = models.find(fmt::format("{}/{}", provider, name));
    if (found == models.end()) found = models.find(name);
    if (found != models.end()) return found->second;
  }
  return {};
}

std::string today() { return iso_time(now_ms()).substr(0, 10); }

std::string_view family_of(config::Api api) {
  return api == config::Api::OpenAiChat || api == config::Api::OpenAiResponses ? "openai" : name_of(api);
}

template <class T>
std::optional<T> own_or(const std::optional<T>& own, const std::optional<T>& makers) {
  return own ? own : makers;
}

}  // namespace

std::optional<double> CatalogEntry::cost_of(const Usage& usage) const {
  if (!facts.input || (!facts.output && usage.output_tokens > 0)) return {};
  const auto fresh = std::max<std::int64_t>(0, usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens);
  const double input = static_cast<double>(fresh) * *facts.input +
                       static_cast<double>(usage.cache_read_tokens) * facts.cache_read.value_or(*facts.input) +
                       static_cast<double>(usage.cache_write_tokens) * facts.cache_write.value_or(*facts.input);
  const double output = static_cast<double>(usage.output_tokens) * facts.output.value_or(0);
  const bool surcharged = usage.input_tokens > surcharge.above && today() >= surcharge.from;
  return (surcharged ? input * surcharge.input + output * surcharge.output : input + output) / 1e6;
}

CatalogEntry look_up_model(const config::Config& config, std::string_view provider, std::string_view id) {
  const MakersFacts makers = built_in_facts(provider, id);
  auto found = config.models.find(std::string(id));
  if (found == config.models.end()) found = config.models.find(std::string(without_date(id)));
  const config::ModelFacts own = found != config.models.end() ? found->second : config::ModelFacts{};
  // The user's own input price also replaces the prices that were derived from the maker's.
  const MakersFacts derived = own.input ? MakersFacts{} : makers;

  CatalogEntry result{
      .facts = {own_or(own.context_window, makers.context_window), own_or(own.max_output, makers.max_output),
                own_or(own.input, makers.input), own_or(own.output, makers.output),
                own_or(own.cache_read, derived.cache_read), own_or(own.cache_write, derived.cache_write)},
      .surcharge = derived.surcharge};
  if (!makers.retires.empty()) {
    result.retirement =
        fmt::format("{} {} ({}). Use {} instead.", id, makers.retires <= today() ? "is retired" : "will be retired",
                    makers.retires, makers.successor.empty() ? "a newer model" : makers.successor);
  }
  return result;
}

std::string model_id_for(const config::Provider& provider, Part part) {
  const auto& defaults = built_in_catalog().defaults;
  const auto found = defaults.find(family_of(*provider.api));
  const MakersDefaults makers =
      found != defaults.end() && config::stands_for_maker(provider) ? found->second : MakersDefaults{};
  if (part == Part::Embedding) return makers.embedding.empty() ? provider.model : makers.embedding;
  if (part == Part::Main) return provider.model.empty() ? makers.main : provider.model;
  if (!provider.small_model.empty()) return provider.small_model;
  // Another server, given a model of its own, will not have the maker's small one.
  const bool has_makers = provider.model.empty() || config::is_at_maker(provider);
  return has_makers && !makers.small.empty() ? makers.small : provider.model;
}

ModelInfo describe_model(const config::Config& config, const config::Provider& provider, std::string id) {
  const auto window =
      provider.context_window ? provider.context_window : look_up_model(config, provider.name, id).facts.context_window;
  // A local Ollama passes these on to its maker's servers.
  const bool relayed = provider.api == config::Api::Ollama && (id.ends_with("-cloud") || id.ends_with(":cloud"));
  return {.provider = provider.name,
          .family = std::string(family_of(*provider.api)),
          .model = std::move(id),
          .hosted = relayed || !is_loopback_url(provider.base_url),
          .context_window = window};
}

}  // namespace stet::model
