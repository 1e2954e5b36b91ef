// What is known of each model: data/models.json, with the config's `models` laid over it.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/shape.h"
#include "infra/config/config.h"
#include "infra/model/model.h"

namespace stet::model {

/// Factors on the prices, which hold `above` a size of input and `from` a date.
struct Surcharge {
  std::int64_t above = -1;
  std::string from;
  double input = 1;
  double output = 1;
};
BOOST_DESCRIBE_STRUCT(Surcharge, (), (above, from, input, output))

struct CatalogEntry {
  config::ModelFacts facts;
  Surcharge surcharge;
  std::string retirement;  ///< A sentence, if its maker has set a date.

  /// Nothing if it is unpriced. Cached tokens without a price of their own cost as much as others.
  [[nodiscard]] std::optional<double> cost_of(const Usage& usage) const;
};

/// An id with a date or "-latest" at its end has the facts of the id without, unless it has its own. A host that sells
/// others' models has its entries under "PROVIDER/ID".
[[nodiscard]] CatalogEntry look_up_model(const config::Config& config, std::string_view provider, std::string_view id);

enum class Part { Main, Small, Embedding };
/// The provider's own choice for that part, or its maker's default. Empty if the server is left to choose.
[[nodiscard]] std::string model_id_for(const config::Provider& provider, Part part);

[[nodiscard]] ModelInfo describe_model(const config::Config& config, const config::Provider& provider, std::string id);

}  // namespace stet::model
