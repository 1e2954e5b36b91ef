#include "frontends/http/url.h"

#include "core/base/strings.h"
#include "core/base/url.h"

namespace stet::http {

std::string_view path_of(const Request& request) {
  return std::string_view(request.target).substr(0, request.target.find('?'));
}

std::optional<std::string> query_parameter(const Request& request, std::string_view name) {
  const std::size_t mark = request.target.find('?');
  if (mark == std::string::npos) return std::nullopt;
  return query_value(std::string_view(request.target).substr(mark + 1), name);
}

std::string_view header_of(const Request& request, std::string_view name) {
  for (const auto& [key, value] : request.headers) {
    if (equals_ignoring_case(key, name)) return value;
  }
  return {};
}

}  // namespace stet::http
