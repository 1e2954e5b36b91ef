// Paths as replies spell them.
#pragma once
#include <expected>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "core/patch/refusal.h"

namespace stet::patch {

/// The path as given if that is a file, and otherwise with slashes for backslashes and without stray marks. Refuses one
/// that only makes sense on another machine or in a shell, since a file made under it would be junk.
[[nodiscard]] std::expected<std::string, Refusal> path_meant_by(std::string_view spelled,
                                                                const std::function<bool(std::string_view)>& is_file);

/// The one of `names` that shares the most trailing parts with `path`. Empty if there is none, or several.
[[nodiscard]] std::string_view nearest_by_tail(std::string_view path, std::span<const std::string> names);

}  // namespace stet::patch
