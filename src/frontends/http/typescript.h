#pragma once
#include <string>
#include <string_view>

#include "core/base/json.h"

namespace stet::http {

/// The command that writes web/src/api/types.ts.
inline constexpr std::string_view kRewriteTypes = "make api-types";

/// A TypeScript module with a type for each named schema of an OpenAPI document.
[[nodiscard]] std::string typescript_of(const json::object& openapi);

}  // namespace stet::http
