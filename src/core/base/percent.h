// The %XX escapes of URLs.
#pragma once
#include <string>
#include <string_view>

namespace stet {
/// For one segment of a path, or one value of a query.
[[nodiscard]] std::string url_encoded(std::string_view text);
/// A broken escape stays as it is.
[[nodiscard]] std::string url_decoded(std::string_view text);
}  // namespace stet
