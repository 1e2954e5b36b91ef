// Who may ask: the token, and the checks that keep other sites in the same browser out.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "frontends/http/transport.h"

namespace stet::http {

class Access {
 public:
  /// `hosts` are the names that the server answers to besides loopback's, without ports.
  Access(std::string token, std::vector<std::string> hosts);

  // Each gives the refusal, or nothing if the request may go on.
  [[nodiscard]] std::optional<Response> check_host(const Request& request) const;
  [[nodiscard]] std::optional<Response> check_origin(const Request& request) const;
  [[nodiscard]] std::optional<Response> check_token(const Request& request) const;

  /// Trades the token for a cookie. The redirect takes the printed URL's token out of the address bar.
  [[nodiscard]] Response sign_in(const Request& request, std::string_view token) const;

  [[nodiscard]] bool has_named_hosts() const { return !hosts_.empty(); }

 private:
  [[nodiscard]] bool is_named(const std::string& host) const;

  std::string token_;
  std::string cookie_value_;
  std::vector<std::string> hosts_;
};

/// Empty if there is none.
[[nodiscard]] std::string_view bearer_token(const Request& request);
/// "example.com" for "Example.com:8080", and "[::1]" for "[::1]:8080".
[[nodiscard]] std::string host_without_port(std::string_view authority);

}  // namespace stet::http
