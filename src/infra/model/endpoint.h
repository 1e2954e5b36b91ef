// One provider's server: its address and key, retries, and errors that say what to do.
#pragma once
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "infra/config/config.h"
#include "infra/model/wire/failure.h"

namespace stet::model {

class Endpoint {
 public:
  Endpoint(const config::Config& config, const config::Provider& provider) : config_(config), provider_(provider) {}

  /// A POST of `body`, or a GET if it is null.
  [[nodiscard]] HttpRequest request_for(std::string_view path, const json::value& body) const;
  [[nodiscard]] Attempt<json::value> fetch_json(std::string_view path, const json::value& body, const Run& run) const;

  /// Runs `attempt` until it works or is not worth another try, under the provider's timeout. The error names the
  /// provider and the fix, and holds no key.
  [[nodiscard]] Result<> persist(std::string_view model, const Run& run,
                                 const std::function<Attempt<>(const Run&)>& attempt) const;

  /// The first listed model that embeds, or the first that does not.
  [[nodiscard]] Result<std::string> pick_model(bool embedding, const Run& run) const;

  /// A server's words, fit for an error: short, and without a key or a header's value.
  [[nodiscard]] std::string quoted(std::string text) const;

 private:
  /// The ids that the server lists.
  [[nodiscard]] Result<std::vector<std::string>> list_models(const Run& run) const;
  [[nodiscard]] Error explained(const Failure& failure, std::string_view model) const;

  const config::Config& config_;
  const config::Provider& provider_;
};

}  // namespace stet::model
