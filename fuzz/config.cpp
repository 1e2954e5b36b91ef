// A workspace's stet.yaml. It must not choose where text goes.
#include "infra/config/layer.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  config::Loaded loaded;
  const auto applied =
      config::apply_layer(loaded, fuzz::Input(data, size).rest(), "stet.yaml", config::Origin::Workspace);
  fuzz::require(applied || !applied.error().message.empty());
  fuzz::require(loaded.config.provider.empty() && loaded.config.providers.empty());
  return 0;
}
