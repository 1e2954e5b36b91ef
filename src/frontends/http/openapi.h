#pragma once
#include <span>

#include "core/base/json.h"
#include "frontends/http/route.h"

namespace stet::http {

/// The OpenAPI 3.1 description of these routes, and of /healthz and /metrics.
[[nodiscard]] json::object openapi_document(std::span<const Route> routes);

}  // namespace stet::http
