// Responses and server-sent events, with the headers that each of them carries.
#pragma once
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/shape.h"
#include "frontends/http/transport.h"
#include "infra/system/run.h"

namespace stet::http {

struct Health {
  std::string status = "ok";
};
BOOST_DESCRIBE_STRUCT(Health, (), (status))

/// Forbids what a page could load or run, unless `policy` allows it.
[[nodiscard]] Response make_response(int status, std::string_view content_type, std::string body,
                                     std::string_view policy = {});
[[nodiscard]] Response json_response(int status, const json::value& body);
/// For what no job has an ErrorKind for: "unauthorized", "forbidden", "busy".
[[nodiscard]] Response refusal_response(int status, std::string_view kind, std::string_view message,
                                        std::string_view hint = {});
[[nodiscard]] int status_for(ErrorKind kind);

[[nodiscard]] Response event_stream_head();
[[nodiscard]] std::string server_event(std::string_view name, const json::value& data);
[[nodiscard]] std::string server_event(const Event& event);

}  // namespace stet::http
