#include "frontends/http/responses.h"

#include <fmt/format.h>

#include "frontends/operations/failure.h"

namespace stet {
BOOST_DESCRIBE_ENUM(Event::Kind, Progress, Text, Notice, Warning)
BOOST_DESCRIBE_STRUCT(Event, (), (stage, text, done, total))
}  // namespace stet

namespace stet::http {

Response make_response(int status, std::string_view content_type, std::string body, std::string_view policy) {
  Headers headers = {
      {"Content-Type", std::string(content_type)},
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       fmt::format("default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'{}", policy)},
      {"Cross-Origin-Opener-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
  };
  return {status, std::move(headers), std::move(body)};
}

Response json_response(int status, const json::value& body) {
  return make_response(status, "application/json", write_json(body) + "\n");
}

Response refusal_response(int status, std::string_view kind, std::string_view message, std::string_view hint) {
  const operations::ErrorBody body{{std::string(kind), std::string(message), std::string(hint)}};
  return json_response(status, to_json(body));
}

int status_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::Usage:
      return 400;
    case ErrorKind::Budget:
      return 402;
    case ErrorKind::NotFound:
      return 404;
    case ErrorKind::Stale:
    case ErrorKind::NeedsUser:
      return 409;
    case ErrorKind::Limit:
      return 413;
    case ErrorKind::Refused:
      return 422;
    case ErrorKind::Rate:
      return 429;
    case ErrorKind::Io:
      return 500;
    case ErrorKind::Config:
      return 501;
    case ErrorKind::Cancelled:
      return 503;
    default:
      return 502;
  }
}

Response event_stream_head() {
  Response head = make_response(200, "text/event-stream", ": still working\n\n");
  head.headers.emplace_back("X-Accel-Buffering", "no");
  return head;
}

std::string server_event(std::string_view name, const json::value& data) {
  return fmt::format("event: {}\ndata: {}\n\n", name, write_json(data));
}

std::string server_event(const Event& event) { return server_event(name_of(event.kind), to_json(event)); }

}  // namespace stet::http
