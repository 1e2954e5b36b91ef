#include "infra/model/hints.h"

#include <fmt/format.h>

#include <chrono>

#include "infra/config/address.h"
#include "infra/model/catalog.h"

namespace stet::model {
namespace {

std::string auth_hint(const Failure& failure, const config::Provider& provider, const std::string& keys) {
  if (failure.mentions({kWorkspaceHeader})) {
    return fmt::format(
        "This key needs a workspace's id, from the Claude Console: set {}.headers to {{{}: ID}}, or make a key for "
        "one workspace.",
        keys, kWorkspaceHeader);
  }
  if (provider.api_key.empty() && provider.headers.empty()) {
    return fmt::format("No key was sent. Set {}.apiKey, to the key or to a variable that holds it.", keys);
  }
  if (config::is_vertex(provider) && provider.key_header == config::kBearerHeader) {
    return fmt::format(
        "Check the project in {0}.baseUrl, and renew {0}.apiKey with `gcloud auth print-access-token`: a token lasts "
        "an hour.",
        keys);
  }
  return fmt::format("Check {}.apiKey{}, or the variable that holds the key.", keys,
                     provider.headers.empty() ? "" : " and headers");
}

std::string model_hint(const Failure& failure, const config::Provider& provider, const std::string& keys,
                       std::string_view model) {
  if (failure.mentions({"deployment"})) {
    return fmt::format("Check the deployment's name, in {}.baseUrl or model. It need not be the model's id.", keys);
  }
  if (!failure.mentions({"model"})) {
    return fmt::format("Check {}.baseUrl, {}, and api.", keys,
                       provider.key_header == "api-key" ? "with its api-version" : "which often ends in /v1");
  }
  if (provider.api == config::Api::Ollama) {
    return fmt::format("Run `ollama pull {}`, or correct {}.model.", model, keys);
  }
  return fmt::format("Check {}.model and smallModel.", keys);
}

}  // namespace

std::string hint_for(const Failure& failure, const config::Config& config, const config::Provider& provider,
                     std::string_view model) {
  const std::string keys = "providers." + provider.name;
  switch (failure.error.kind) {
    case ErrorKind::Auth:
      return auth_hint(failure, provider, keys);
    case ErrorKind::Quota:
      return "The account's quota or credit is used up. Add to it, or choose another provider.";
    case ErrorKind::Context:
      if (failure.mentions({kOverAllowance})) {
        return fmt::format(
            "One request is more than the account may send in a minute, so waiting does not help. Send less, set "
            "{}.contextWindow and maxTokens to fit that limit, or move to a higher tier.",
            keys);
      }
      return fmt::format("Send less, or set {}.contextWindow to the model's real window.", keys);
    case ErrorKind::Network:
      return fmt::format("Try again. For a slow server, raise {}.stallTimeout.", keys);
    case ErrorKind::Rate:
    case ErrorKind::Server:
      return failure.wait > std::chrono::seconds(1) ? fmt::format("Try again in {} s.", failure.wait->count() / 1000)
                                                    : "Try again later, or choose another provider.";
    case ErrorKind::Model:
      if (std::string note = look_up_model(config, provider.name, model).retirement; !note.empty()) return note;
      return model_hint(failure, provider, keys, model);
    case ErrorKind::Request:
      return fmt::format("Correct what the server names under {}: often model, api or baseUrl. Or try another model.",
                         keys);
    default:
      return fmt::format("Try again. If it goes on, set {}.structuredOutput or tools to false, or try another model.",
                         keys);
  }
}

}  // namespace stet::model
