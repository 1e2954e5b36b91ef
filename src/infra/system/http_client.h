// HTTP and HTTPS by libcurl, which is loaded on first use. Honours the proxy variables and the system's certificates.
#pragma once
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "infra/system/run.h"

namespace stet {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

struct HttpResponse {
  int status = 0;
  HttpHeaders headers;
  std::string body;

  /// The name's case does not matter.
  [[nodiscard]] std::optional<std::string> header(std::string_view name) const;
};

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  HttpHeaders headers;
  std::string body;
  std::chrono::milliseconds stall_timeout = std::chrono::seconds(60);  ///< The longest silence.
  /// If set, receives the body of a 2xx response as it arrives, in place of HttpResponse::body. An error ends the
  /// transfer and is returned.
  std::function<Result<>(const HttpResponse& head, std::string_view piece)> on_body;
};

/// Any status is a response. Fails with Network, Limit, Cancelled or, for a bad URL or header, Config. Follows a
/// redirect only within the same origin, so no key can reach another host.
[[nodiscard]] Result<HttpResponse> http_fetch(const HttpRequest& request, const Run& run);

/// What `retry-after-ms` or `Retry-After`, in seconds or as a date, asks for.
[[nodiscard]] std::optional<std::chrono::milliseconds> retry_after(const HttpResponse& response);

}  // namespace stet
