// A provider's URL as its console shows it: perhaps a bare host, perhaps with the route, a model and a query.
//
//   https://R.openai.azure.com/openai/deployments/D/chat/completions?api-version=V
//
// is the format openai-chat at …/deployments/D, with the model D, that query on each request, and the key in `api-key`.
#pragma once
#include <optional>
#include <string_view>

#include "infra/config/config.h"

namespace stet::config {

/// The format that the URL's route belongs to, if it has one.
[[nodiscard]] std::optional<Api> api_in_url(std::string_view url);

/// Cuts `base_url` down to what routes are added to, and fills in `url_query`. A model or key that the URL holds is
/// taken if the provider has none. Needs `api`.
void read_address(Provider& provider);

/// The header in which that server takes that key.
[[nodiscard]] std::string_view key_header_for(const Provider& provider);

/// Whether it is Gemini as Vertex AI serves it.
[[nodiscard]] bool is_vertex(const Provider& provider);

}  // namespace stet::config
