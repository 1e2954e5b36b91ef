#include "infra/context/generated.h"

#include <algorithm>
#include <array>

namespace stet::context {

bool is_lockfile(std::string_view path) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum", "packages.lock.json",
       "Package.resolved", ".terraform.lock.hcl", "conda-lock.yml", "pylock.toml"});
  return path.ends_with(".lock") || path.ends_with(".lockfile") ||
         std::ranges::find(kNames, path.substr(path.rfind('/') + 1)) != kNames.end();
}

bool is_named_as_generated(std::string_view path) {
  constexpr auto kEndings =
      std::to_array<std::string_view>({".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", ".pb.cc", ".pb.h",
                                       "_pb2.py", "_pb2_grpc.py", ".g.dart", ".snap"});
  return std::ranges::any_of(kEndings, [&](std::string_view ending) { return path.ends_with(ending); });
}

}  // namespace stet::context
