// A route binds a method and a path to an operation.
#pragma once
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "frontends/http/transport.h"
#include "frontends/operations/operation.h"

namespace stet::http {

struct Route {
  std::string_view method;
  std::string_view path;  ///< As in the OpenAPI description: "/api/sessions/{id}".
  const operations::Operation* operation = nullptr;

  /// If `requested` is this route's path, its decoded id, which is empty if the route has none.
  [[nodiscard]] std::optional<std::string> match(std::string_view requested) const;
  /// Slow work may also be streamed.
  [[nodiscard]] Lane lane() const;
  /// Whether the request's fields are in the query, where all are strings, and not in the body.
  [[nodiscard]] bool reads_query() const { return method == "GET"; }
  /// Gives the operation its request, from the query or the body.
  [[nodiscard]] operations::Outcome<json::value> answer(const Request& request, const Services& services,
                                                        std::function<const Run&()> start,
                                                        std::stop_token shutdown) const;
};

/// Every route under /api.
[[nodiscard]] std::span<const Route> all_routes();

}  // namespace stet::http
