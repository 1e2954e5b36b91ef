// URLs and their %XX escapes, by Boost.URL.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace stet {

/// For one segment of a path, or one value of a query.
[[nodiscard]] std::string url_encoded(std::string_view text);
/// A broken escape stays as it is.
[[nodiscard]] std::string url_decoded(std::string_view text);
/// The first value of `name` in a query such as "a=1&b=x+y", decoded. Empty if it has no `=`.
[[nodiscard]] std::optional<std::string> query_value(std::string_view query, std::string_view name);

/// "scheme://host:port", without any user name or password. Empty if `url` is no HTTP URL.
[[nodiscard]] std::string url_origin(std::string_view url);
[[nodiscard]] bool is_loopback_url(std::string_view url);

}  // namespace stet
