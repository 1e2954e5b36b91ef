#include "frontends/http/openapi.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/base/version.h"
#include "frontends/http/responses.h"
#include "frontends/operations/schema.h"

namespace stet::http {
namespace {

using operations::Direction;

constexpr std::string_view kApiDescription =
    "Offsets count UTF-16 units of the string that the client sent. Lines count from 1. A route that offers "
    "text/event-stream sends the events progress, text, notice and warning, then one result or error, whose data is "
    "the usual body.";

json::object one_member(std::string_view key, json::value value) {
  json::object object;
  object[key] = std::move(value);
  return object;
}

class OpenApiWriter {
 public:
  json::object document(std::span<const Route> routes) {
    json::object health = operation("health", "Whether the server is up", json_content(shape_of<Health>()));
    health["security"] = json::array();
    json::object paths;
    paths["/healthz"] = one_member("get", std::move(health));
    paths["/metrics"] = one_member(
        "get", operation("metrics", "Counts since the start, for Prometheus", one_member("text/plain", any_text())));
    for (const Route& route : routes) {
      json::value& methods = paths.emplace(route.path, json::object()).first->value();
      methods.get_object()[to_lower(route.method)] = operation_at(route);
    }
    return {{"openapi", "3.1.0"},
            {"info", json::object{{"title", "Stet"}, {"version", version()}, {"description", kApiDescription}}},
            {"security", json::array(1, one_member("token", json::array()))},
            {"paths", std::move(paths)},
            {"components", components()}};
  }

 private:
  static json::object any_text() { return one_member("schema", one_member("type", "string")); }

  json::object json_content(const Shape& shape, Direction direction = Direction::Response) {
    return one_member("application/json", one_member("schema", schemas_.of(shape, direction)));
  }

  static json::object operation(std::string_view name, std::string_view summary, json::object content) {
    json::object responses{{"200", json::object{{"description", "Done."}, {"content", std::move(content)}}},
                           {"default", one_member("$ref", "#/components/responses/Error")}};
    return {{"operationId", name}, {"summary", summary}, {"responses", std::move(responses)}};
  }

  json::object operation_at(const Route& route) {
    json::object content = json_content(route.operation->response());
    if (route.lane() == Lane::Slow) content["text/event-stream"] = any_text();
    json::object described = operation(route.operation->name, route.operation->description, std::move(content));

    const Shape& request = route.operation->request();
    const auto is_required = [](const Field& member) { return member.note.presence == Presence::Required; };
    json::array parameters;
    if (route.path.contains("{id}")) parameters.emplace_back(parameter("id", "path", true, shape_of<std::string>()));
    if (route.reads_query()) {
      for (const Field& member : request.fields) {
        parameters.emplace_back(parameter(member.key(), "query", is_required(member), member.shape()));
      }
    } else if (!request.fields.empty()) {
      described["requestBody"] = json::object{{"required", std::ranges::any_of(request.fields, is_required)},
                                              {"content", json_content(request, Direction::Request)}};
    }
    if (!parameters.empty()) described["parameters"] = std::move(parameters);
    return described;
  }

  json::object parameter(std::string_view name, std::string_view place, bool required, const Shape& shape) {
    return {{"name", name}, {"in", place}, {"required", required}, {"schema", schemas_.of(shape, Direction::Request)}};
  }

  json::object components() {
    json::object error{{"description", "The cause and the way out."},
                       {"content", json_content(shape_of<operations::ErrorBody>())}};
    return {{"securitySchemes", one_member("token", json::object{{"type", "http"}, {"scheme", "bearer"}})},
            {"responses", one_member("Error", std::move(error))},
            {"schemas", schemas_.named()}};
  }

  operations::Schemas schemas_;
};

}  // namespace

json::object openapi_document(std::span<const Route> routes) { return OpenApiWriter().document(routes); }

}  // namespace stet::http
