// What search and the look-ups leave out of the files that a workspace lists.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>

#include "core/base/limits.h"

namespace stet::config {
struct Config;
}

namespace stet::context {

/// False for what tools write, and for what `ignore` names.
[[nodiscard]] bool is_searched(const config::Config& config, std::string_view name);

inline constexpr std::size_t kLargestSearched = 4 * limits::kMiB;
/// Most of a large notebook is outputs, which are no part of its text.
[[nodiscard]] std::size_t most_searched_bytes(std::string_view name);

/// Stars them out byte for byte, so that spans still fit the file.
void hide_secrets(std::string& text);

}  // namespace stet::context
