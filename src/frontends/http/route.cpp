#include "frontends/http/route.h"

#include <fmt/format.h>

#include "core/base/percent.h"
#include "core/base/strings.h"
#include "frontends/http/url.h"

namespace stet::http {

Result<std::string> Call::query(std::string_view name) const {
  if (auto value = query_parameter(request, name); value && !value->empty()) return std::move(*value);
  return fail(ErrorKind::Usage, fmt::format("the query parameter `{}` is missing", name),
              "/api/openapi.json describes each route.");
}

std::optional<std::vector<std::string>> Route::match(std::string_view requested) const {
  if (!path.contains('{')) return path == requested ? std::optional(std::vector<std::string>()) : std::nullopt;
  const auto wanted = split(path, '/');
  const auto given = split(requested, '/');
  if (wanted.size() != given.size()) return std::nullopt;
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].starts_with('{') && !given[i].empty()) {
      ids.push_back(url_decoded(given[i]));
    } else if (wanted[i] != given[i]) {
      return std::nullopt;
    }
  }
  return ids;
}

}  // namespace stet::http
