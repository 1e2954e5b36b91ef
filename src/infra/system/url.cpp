#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "infra/system/http_client.h"

namespace stet {
namespace {

struct UrlAuthority {
  std::string scheme;
  std::string host;
  std::size_t port = 0;
};

std::optional<UrlAuthority> url_authority(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  const std::string scheme = to_lower(url.substr(0, scheme_end));
  if (scheme_end == std::string_view::npos || (scheme != "http" && scheme != "https")) return {};
  if (std::ranges::any_of(url, [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\\'; })) return {};
  std::string_view host = url.substr(scheme_end + 3);
  host = host.substr(0, host.find_first_of("/?#"));
  if (std::ranges::count(host, '@') > 1) return {};
  host.remove_prefix(host.find('@') + 1);
  std::optional<std::size_t> port = scheme == "https" ? 443 : 80;
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    port = parse_count(host.substr(colon + 1));
    host = host.substr(0, colon);
  }
  if (host.empty() || !port || *port > 65535) return {};
  return UrlAuthority{scheme, to_lower(host), *port};
}

}  // namespace

std::string url_origin(std::string_view url) {
  const auto parts = url_authority(url);
  return parts ? fmt::format("{}://{}:{}", parts->scheme, parts->host, parts->port) : "";
}

bool is_loopback_url(std::string_view url) {
  const auto parts = url_authority(url);
  if (!parts) return false;
  const std::string& host = parts->host;
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace stet
