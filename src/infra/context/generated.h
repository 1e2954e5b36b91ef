// Files that tools write, told by their names. Nobody wants them reviewed or found.
#pragma once
#include <string_view>

namespace stet::context {

[[nodiscard]] bool is_lockfile(std::string_view path);
/// Minified files, source maps, snapshots and the output of code generators.
[[nodiscard]] bool is_named_as_generated(std::string_view path);

}  // namespace stet::context
