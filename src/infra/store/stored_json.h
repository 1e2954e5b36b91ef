// JSON that Stet writes for itself. Unlike write_json(), it keeps a string that is not UTF-8, as a file's name may be.
#pragma once
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/json.h"

namespace stet::store {

/// One line of valid JSON, with no NUL in it.
[[nodiscard]] std::string write_stored_json(json::value value);
[[nodiscard]] Result<json::value> parse_stored_json(std::string_view text);

}  // namespace stet::store
