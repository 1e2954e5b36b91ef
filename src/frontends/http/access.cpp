#include "frontends/http/access.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "frontends/http/responses.h"
#include "frontends/http/url.h"

namespace stet::http {
namespace {

constexpr std::size_t kDigestDigits = 64;

/// Compares digests, so that the time taken says nothing about the secret.
bool is_secret(std::string_view given, std::string_view secret) {
  return hash_hex(given, kDigestDigits) == hash_hex(secret, kDigestDigits);
}

/// Browsers share cookies between ports, so each server on one machine needs a name of its own.
std::string cookie_name(const Request& request) { return "stet_" + hash_hex(header_of(request, "Host"), 8); }

}  // namespace

std::string host_without_port(std::string_view authority) {
  const std::size_t colon = authority.rfind(':');
  const bool has_port = colon != std::string_view::npos && parse_count(authority.substr(colon + 1));
  return to_lower(has_port ? authority.substr(0, colon) : authority);
}

std::string_view bearer_token(const Request& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view authorization = header_of(request, "Authorization");
  if (!equals_ignoring_case(authorization.substr(0, kScheme.size()), kScheme)) return {};
  return trim(authorization.substr(kScheme.size()));
}

Access::Access(std::string token, std::vector<std::string> hosts)
    : token_(std::move(token)), cookie_value_(hash_hex("cookie " + token_, kDigestDigits)), hosts_(std::move(hosts)) {}

bool Access::is_named(const std::string& host) const { return std::ranges::find(hosts_, host) != hosts_.end(); }

std::optional<Response> Access::check_host(const Request& request) const {
  const std::string host = host_without_port(header_of(request, "Host"));
  if (host == "127.0.0.1" || host == "localhost" || host == "[::1]" || is_named(host)) return std::nullopt;
  return refusal_response(403, "forbidden", fmt::format("this server does not answer to the host \"{}\"", host),
                          "Use the URL that `stet serve` printed, or name this host with --allow-host.");
}

std::optional<Response> Access::check_origin(const Request& request) const {
  const std::string origin = to_lower(header_of(request, "Origin"));
  const std::string host = to_lower(header_of(request, "Host"));
  const std::string_view site = header_of(request, "Sec-Fetch-Site");
  const bool own_origin = origin.empty() || origin == "http://" + host || origin == "https://" + host;
  if (own_origin && site != "cross-site" && site != "same-site") return std::nullopt;
  return refusal_response(
      403, "forbidden", "the request's Origin is another site",
      "Call the API from Stet's own pages or from a program. A proxy must pass on the Host header.");
}

std::optional<Response> Access::check_token(const Request& request) const {
  if (is_secret(bearer_token(request), token_)) return std::nullopt;
  const std::string cookie = cookie_name(request) + "=" + cookie_value_;
  for (const std::string_view given : split(header_of(request, "Cookie"), ';')) {
    if (is_secret(trim(given), cookie)) return std::nullopt;
  }
  Response refusal = refusal_response(401, "unauthorized", "the token is missing or wrong",
                                      "Open the URL that `stet serve` printed, or send `Authorization: Bearer TOKEN`.");
  refusal.headers.emplace_back("WWW-Authenticate", "Bearer");
  return refusal;
}

Response Access::sign_in(const Request& request, std::string_view token) const {
  Response redirect = make_response(303, "text/plain; charset=utf-8", "");
  redirect.headers.emplace_back("Location", "/");
  if (is_secret(token, token_)) {
    const bool secure = equals_ignoring_case(header_of(request, "X-Forwarded-Proto"), "https");
    redirect.headers.emplace_back(
        "Set-Cookie", fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict{}", cookie_name(request), cookie_value_,
                                  secure ? "; Secure" : ""));
  }
  return redirect;
}

}  // namespace stet::http
