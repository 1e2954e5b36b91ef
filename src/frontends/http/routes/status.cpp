// What the server says about itself.
#include "core/base/embedded.h"
#include "core/base/hash.h"
#include "core/base/version.h"
#include "frontends/http/routes/routes.h"
#include "frontends/shared/gadfly_json.h"
#include "frontends/shared/job_parts.h"
#include "frontends/shared/stats_json.h"
#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/workspace/workspace.h"

namespace stet::http {
namespace {

json::array hosted_providers(const Services& services) {
  json::array names;
  for (const config::Provider& provider : services.config.providers) {
    model::Models& models = services.models;
    if (models.provider(provider.name)->info().hosted || models.small({provider.name, ""})->info().hosted) {
      names.emplace_back(provider.name);
    }
  }
  return names;
}

Result<Reply> get_status(const Call& call) {
  const std::filesystem::path& root = call.services.workspace.root();
  return Reply{json::object{
      {"version", version()},
      {"workspace", json::object{{"id", hash_hex(root.string())}, {"name", root.filename().string()}}},
      {"critic", frontend::critic_json(gadfly::critic_of(call.services))},
      {"hostedProviders", hosted_providers(call.services)},
      {"modelHint", model::kHowToSetAModel},
  }};
}

Result<Reply> get_stats(const Call& call) {
  return Reply{frontend::stats_json(STET_TRY(admin::gather_stats(call.services, frontend::job_measures())))};
}

Result<Reply> get_openapi(const Call& /*call*/) {
  json::value description = STET_TRY(parse_json(embedded_file("data/openapi.json").value()));
  description.at("info").as_object()["version"] = version();
  return Reply{std::move(description)};
}

}  // namespace

std::vector<Route> status_routes() {
  return {
      {"GET", "/api/status", get_status},
      {"GET", "/api/stats", get_stats},
      {"GET", "/api/openapi.json", get_openapi},
  };
}

}  // namespace stet::http
