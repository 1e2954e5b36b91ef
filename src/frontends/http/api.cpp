#include "frontends/http/api.h"

#include <fmt/format.h>

#include <chrono>
#include <exception>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "frontends/http/assets.h"
#include "frontends/http/responses.h"
#include "frontends/http/url.h"
#include "infra/config/config.h"

namespace stet::http {
namespace {

constexpr std::chrono::minutes kRequestTime{30};

Response wrong_method(const Request& request, const std::vector<std::string_view>& allowed) {
  Response response =
      refusal_response(405, "usage", fmt::format("{} does not take {}", path_of(request), request.method),
                       fmt::format("Use {}.", join(allowed, " or ")));
  response.headers.emplace_back("Allow", join(allowed, ", "));
  return response;
}

Response no_such_route(const Request& request) {
  return refusal_response(404, "not_found", fmt::format("there is no route {}", shortened(path_of(request), 200)),
                          "/api/openapi.json lists the routes.");
}

}  // namespace

Api::Api(const Services& services, Access access, const Run& log)
    : services_(services), access_(std::move(access)), log_(log) {
  for (const Route& route : all_routes()) metrics_.declare(route.method, route.path);
}

std::expected<Lane, Response> Api::admit(const Request& head) {
  auto lane = screen(head);
  if (!lane && lane.error().status >= 400) metrics_.count_rejected(lane.error().status);
  return lane;
}

std::expected<Lane, Response> Api::screen(const Request& head) const {
  const std::string_view path = path_of(head);
  // A load balancer probes by address, not by name.
  const bool is_probe = path == "/healthz" && access_.has_named_hosts();
  if (auto refusal = access_.check_host(head); refusal && !is_probe) return std::unexpected(std::move(*refusal));
  if (!path.starts_with("/api/") && path != "/metrics") return std::unexpected(public_response(head));
  if (auto refusal = access_.check_origin(head)) return std::unexpected(std::move(*refusal));
  if (auto refusal = access_.check_token(head)) return std::unexpected(std::move(*refusal));
  if (path != "/metrics") return STET_TRY(route_for(head))->lane();
  if (head.method != "GET") return std::unexpected(wrong_method(head, {"GET"}));
  return std::unexpected(make_response(200, "text/plain; version=0.0.4; charset=utf-8", metrics_.text()));
}

Response Api::public_response(const Request& head) const {
  std::optional<Response> response;
  if (path_of(head) == "/healthz") {
    response = json_response(200, to_json(Health()));
  } else if (const auto token = query_parameter(head, "token"); token && path_of(head) == "/") {
    response = access_.sign_in(head, *token);
  } else if (path_of(head) == "/sign-in") {
    response = access_.sign_in(head, bearer_token(head));  // For a shared server, whose proxy logs each URL.
  } else {
    response = asset_response(head);
  }
  if (!response) return no_such_route(head);
  return head.method == "GET" ? std::move(*response) : wrong_method(head, {"GET"});
}

std::expected<const Route*, Response> Api::route_for(const Request& request) const {
  std::vector<std::string_view> allowed;
  for (const Route& route : all_routes()) {
    if (!route.match(path_of(request))) continue;
    if (route.method == request.method) return &route;
    allowed.push_back(route.method);
  }
  return std::unexpected(allowed.empty() ? no_such_route(request) : wrong_method(request, allowed));
}

operations::Outcome<json::value> Api::answer(const Route& route, const Request& request,
                                             std::function<const Run&()> start) const {
  try {
    return route.answer(request, services_, std::move(start), log_.stop);
  } catch (const std::exception& bug) {
    log_.warn(fmt::format("{} {} failed: {}", route.method, route.path, bug.what()));
    return fail(ErrorKind::Io, fmt::format("internal error: {}", bug.what()), "This is a bug in Stet.");
  }
}

Response Api::handle(const Request& request, const Channel& channel) {
  const Route& route = **route_for(request);
  const auto started = std::chrono::steady_clock::now();
  metrics_.begin_request();

  bool streaming = false;
  Run run{.stop = channel.stop, .deadline = started + kRequestTime};
  run.budget = std::make_shared<Budget>(services_.config.max_cost);
  run.sink = [&](const Event& event) {
    if (streaming) {
      channel.write(server_event(event));
    } else if (event.kind == Event::Kind::Warning) {
      log_.emit(event);
    }
  };
  auto outcome = answer(route, request, [&]() -> const Run& {
    if (!streaming && header_of(request, "Accept").contains("text/event-stream")) {
      channel.open(event_stream_head());
      streaming = true;
    }
    return run;
  });

  const int status = outcome ? 200 : status_for(outcome.error().error.kind);
  const json::value body = outcome ? *std::move(outcome) : to_json(operations::error_body_of(outcome.error()));
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started;
  metrics_.end_request(route.method, route.path, status, took.count(), run.budget->spent());
  if (streaming) return {.body = server_event(status == 200 ? "result" : "error", body)};
  return json_response(status, body);
}

Response Api::refuse(int status) {
  metrics_.count_rejected(status);
  switch (status) {
    case 408:
      return refusal_response(status, "limit", "the request took too long to arrive");
    case 413:
      return refusal_response(
          status, "limit", fmt::format("the body is over the limit of {} MiB", limits::kMessageBytes / limits::kMiB));
    case 431:
      return refusal_response(status, "limit", "the headers are over the limit of 32 KiB");
    case 503:
      return refusal_response(status, "busy", "the server cannot take more work now", "Try again in a moment.");
    default:
      return refusal_response(status, "usage", "the request is not valid HTTP/1.1");
  }
}

}  // namespace stet::http
