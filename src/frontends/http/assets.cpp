#include "frontends/http/assets.h"

#include <fmt/format.h>

#include "core/base/embedded.h"
#include "core/base/strings.h"
#include "frontends/http/responses.h"
#include "frontends/http/url.h"
#include "infra/system/environment.h"

namespace stet::http {
namespace {

std::string_view content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "application/octet-stream";
}

/// CodeMirror writes its own style element, which the nonce lets through.
Response index_page(std::string_view html) {
  const std::string nonce = random_hex(32);
  return make_response(200, "text/html; charset=utf-8", replace_all(html, "STYLE_NONCE", nonce),
                       fmt::format("; script-src 'self'; style-src 'self' 'nonce-{}'; font-src data:; "
                                   "img-src 'self' data:; connect-src 'self'; require-trusted-types-for 'script'",
                                   nonce));
}

}  // namespace

std::optional<Response> asset_response(const Request& request) {
  const std::string name = path_of(request) == "/" ? "web/index.html" : fmt::format("web{}", path_of(request));
  const auto content = embedded_file(name);
  if (!content) return std::nullopt;
  if (name.ends_with(".html")) return index_page(*content);
  // A worker is held to the policy that comes with its script, not to the page's.
  const std::string_view allowed = name == "web/worker.js" ? "; connect-src 'self'" : "";
  return make_response(200, content_type_of(name), std::string(*content), allowed);
}

}  // namespace stet::http
