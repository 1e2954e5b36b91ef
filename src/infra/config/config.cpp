#include "infra/config/config.h"

#include <algorithm>

namespace stet::config {

const Provider* Config::find_provider(std::string_view name) const {
  const auto found = std::ranges::find(providers, name, &Provider::name);
  return found == providers.end() ? nullptr : &*found;
}

}  // namespace stet::config
