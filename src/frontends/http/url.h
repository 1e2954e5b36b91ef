// The parts of a request's target, and its headers.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "frontends/http/transport.h"

namespace stet::http {

/// The target up to its query, still encoded.
[[nodiscard]] std::string_view path_of(const Request& request);
/// Decoded.
[[nodiscard]] std::optional<std::string> query_parameter(const Request& request, std::string_view name);
/// Empty if there is none. The name may be in any case.
[[nodiscard]] std::string_view header_of(const Request& request, std::string_view name);

}  // namespace stet::http
