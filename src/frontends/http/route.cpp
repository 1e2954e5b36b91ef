#include "frontends/http/route.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "core/base/url.h"
#include "core/base/utf8.h"
#include "frontends/http/url.h"

namespace stet::http {
namespace {

constexpr const char* kFieldHint = "/api/openapi.json describes each route.";

Result<json::value> read_body(const std::string& body) {
  if (is_blank(body)) return json::object();
  if (!is_valid_utf8(body)) return fail(ErrorKind::Usage, "the body is not UTF-8", "Send JSON in UTF-8.");
  auto parsed = parse_json(body);
  if (!parsed) return fail(parsed.error().kind, "in the body: " + parsed.error().message, "Send one JSON object.");
  if (!parsed->is_object()) return fail(ErrorKind::Usage, "the body is not a JSON object", "Send one JSON object.");
  return parsed;
}

Result<json::value> read_query(const Request& request, const Shape& shape) {
  json::object fields;
  for (const Field& member : shape.fields) {
    const std::string key = member.key();
    if (const auto value = query_parameter(request, key); value && !value->empty()) {
      fields[key] = *value;
    } else if (member.note.presence == Presence::Required) {
      return fail(ErrorKind::Usage, fmt::format("the query parameter `{}` is missing", key), kFieldHint);
    }
  }
  return fields;
}

}  // namespace

std::optional<std::string> Route::match(std::string_view requested) const {
  if (!path.contains('{')) return path == requested ? std::optional(std::string()) : std::nullopt;
  const auto wanted = split(path, '/');
  const auto given = split(requested, '/');
  if (wanted.size() != given.size()) return std::nullopt;
  std::string id;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] == "{id}" && !given[i].empty()) {
      id = url_decoded(given[i]);
    } else if (wanted[i] != given[i]) {
      return std::nullopt;
    }
  }
  return id;
}

Lane Route::lane() const { return operation->effect == operations::Effect::Consults ? Lane::Slow : Lane::Quick; }

operations::Outcome<json::value> Route::answer(const Request& request, const Services& services,
                                               std::function<const Run&()> start, std::stop_token shutdown) const {
  const json::value fields =
      STET_TRY(reads_query() ? read_query(request, operation->request()) : read_body(request.body));
  const operations::Call call{services, std::move(start),   kFieldHint, *match(path_of(request)),
                              nullptr,  std::move(shutdown)};
  return STET_TRY(operation->run(fields, call)).data;
}

}  // namespace stet::http
