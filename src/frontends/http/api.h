// From a request to its route: access, the Run, events and metrics.
#pragma once
#include <expected>

#include "frontends/http/access.h"
#include "frontends/http/metrics.h"
#include "frontends/http/route.h"
#include "frontends/http/transport.h"

namespace stet::http {

class Api final : public Handler {
 public:
  /// Warnings that no client is listening for go to `log`.
  Api(const Services& services, Access access, const Run& log);

  std::expected<Lane, Response> admit(const Request& head) override;
  Response handle(const Request& request, const Channel& channel) override;
  Response refuse(int status) override;

 private:
  [[nodiscard]] std::expected<Lane, Response> screen(const Request& head) const;
  [[nodiscard]] Response public_response(const Request& head) const;
  [[nodiscard]] std::expected<const Route*, Response> route_for(const Request& request) const;
  [[nodiscard]] operations::Outcome<json::value> answer(const Route& route, const Request& request,
                                                        std::function<const Run&()> start) const;

  Services services_;
  Access access_;
  Run log_;
  Metrics metrics_;
};

}  // namespace stet::http
