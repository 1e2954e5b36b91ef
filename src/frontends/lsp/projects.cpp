#include "frontends/lsp/projects.h"

#include <algorithm>
#include <utility>

#include "infra/system/files.h"

namespace stet::lsp {

Result<> Projects::add(const std::string& folder, const Run& run) {
  config::Sources sources = started_in_.config.sources;
  sources.root = real_path(workspace::Workspace::root_around(folder));
  const auto is_there = [&](const Services* services) { return services->workspace.root() == sources.root; };
  if (std::ranges::any_of(all_, is_there)) return {};
  if (is_there(&started_in_)) {
    all_.push_back(&started_in_);
    return {};
  }
  opened_.push_back(STET_TRY(frontend::Project::open(std::move(sources), run)));
  all_.push_back(&opened_.back()->services());
  return {};
}

const Services& Projects::around(const std::optional<std::string>& path) const {
  const fs::path real = path ? real_path(*path) : fs::path();
  const Services* innermost = nullptr;
  for (const Services* services : all_) {
    const fs::path& root = services->workspace.root();
    if (!path || !is_within(real, root)) continue;
    if (innermost == nullptr || is_within(root, innermost->workspace.root())) innermost = services;
  }
  if (innermost != nullptr) return *innermost;
  return all_.empty() ? started_in_ : *all_.front();
}

}  // namespace stet::lsp
