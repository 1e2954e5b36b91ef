// Boost.URL takes only what RFC 3986 allows. People and browsers send more, so that is escaped before it is parsed.
#include <fmt/format.h>

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/grammar/hexdig_chars.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/parse_query.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "core/base/strings.h"
#include "core/base/url.h"

namespace stet {
namespace {

namespace urls = boost::urls;
using Characters = urls::grammar::lut_chars;

/// Escapes all that is neither `allowed` nor a whole escape already.
std::string well_escaped(std::string_view text, const Characters& allowed) {
  std::string escaped;
  for (; !text.empty(); text.remove_prefix(1)) {
    const bool opens_escape = text.size() >= 3 && text[0] == '%' && urls::grammar::hexdig_chars(text[1]) &&
                              urls::grammar::hexdig_chars(text[2]);
    escaped += opens_escape ? "%" : urls::encode(text.substr(0, 1), allowed);
  }
  return escaped;
}

struct Origin {
  std::string scheme;
  std::string host;  ///< As written, in lower case. An escape in it is not decoded.
  std::size_t port = 0;
};

std::optional<Origin> origin_of(std::string_view url) {
  constexpr std::size_t kHighestPort = 65535;
  // Parsers disagree on where these end the host.
  if (std::ranges::any_of(url, [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\\'; })) return {};
  // Boost 1.81 refuses a name that starts like an address, such as 10.0.0.1.nip.io, unless its dots are escaped.
  const std::string_view head = url.substr(0, url.find_first_of("/?#", url.find("://") + 3));
  const Characters signs = urls::unreserved_chars + Characters(":/@[]");
  const std::string escaped = urls::encode(head, head.contains('[') ? signs : signs - Characters('.'));
  const auto parsed = urls::parse_uri(escaped);
  // It also stops at what cannot go on an authority, as in a@b@c or a:8x, and gives what came before.
  if (!parsed || parsed->encoded_host().empty() || parsed->encoded_origin().size() != escaped.size()) return {};
  const bool is_secure = parsed->scheme_id() == urls::scheme::https;
  if (!is_secure && parsed->scheme_id() != urls::scheme::http) return {};
  std::optional<std::size_t> port = is_secure ? 443 : 80;
  if (parsed->has_port()) port = parse_count(parsed->port());
  if (!port || *port > kHighestPort) return {};
  return Origin{is_secure ? "https" : "http", to_lower(parsed->host()), *port};
}

}  // namespace

std::string url_encoded(std::string_view text) { return urls::encode(text, urls::unreserved_chars); }

std::string url_decoded(std::string_view text) {
  const std::string escaped = well_escaped(text, urls::unreserved_chars);
  return urls::pct_string_view(escaped).decode();
}

std::optional<std::string> query_value(std::string_view query, std::string_view name) {
  const std::string escaped = well_escaped(replace_all(query, "+", " "), urls::unreserved_chars + Characters("&="));
  const auto parameters = urls::parse_query(escaped);
  if (!parameters) return std::nullopt;
  for (const auto& parameter : *parameters) {
    if (std::string_view(parameter.key.data(), parameter.key.size()) == name) return parameter.value.decode();
  }
  return std::nullopt;
}

std::string url_origin(std::string_view url) {
  const auto origin = origin_of(url);
  return origin ? fmt::format("{}://{}:{}", origin->scheme, origin->host, origin->port) : "";
}

bool is_loopback_url(std::string_view url) {
  const auto origin = origin_of(url);
  if (!origin) return false;
  const std::string& host = origin->host;
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace stet
