#include "frontends/http/url.h"

#include "core/base/percent.h"
#include "core/base/strings.h"

namespace stet::http {

std::string_view path_of(const Request& request) {
  return std::string_view(request.target).substr(0, request.target.find('?'));
}

std::optional<std::string> query_parameter(const Request& request, std::string_view name) {
  const std::size_t mark = request.target.find('?');
  if (mark == std::string::npos) return std::nullopt;
  for (const std::string_view pair : split(std::string_view(request.target).substr(mark + 1), '&')) {
    const std::size_t equals = pair.find('=');
    if (pair.substr(0, equals) != name) continue;
    return equals == std::string_view::npos ? "" : url_decoded(replace_all(pair.substr(equals + 1), "+", " "));
  }
  return std::nullopt;
}

std::string_view header_of(const Request& request, std::string_view name) {
  for (const auto& [key, value] : request.headers) {
    if (equals_ignoring_case(key, name)) return value;
  }
  return {};
}

}  // namespace stet::http
