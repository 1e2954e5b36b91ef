#include "frontends/shared/project.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "infra/config/load.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"
#include "infra/workspace/journal.h"

namespace stet::frontend {

Project::Project(config::Config config, workspace::Workspace workspace, std::unique_ptr<store::Store> store)
    : config_(std::move(config)),
      workspace_(std::move(workspace)),
      store_(std::move(store)),
      models_(config_, *store_),
      services_{config_, workspace_, *store_, models_} {}

Result<std::unique_ptr<Project>> Project::open(config::Sources sources, const Run& run, BadConfig bad_config) {
  const fs::path typed_root = std::exchange(sources.root, real_path(sources.root));
  Result<config::Loaded> loaded = config::load(sources);
  auto store = std::make_unique<store::Store>(state_folder(), loaded ? loaded->config.store : "",
                                              [run](std::string text) { run.warn(std::move(text)); });
  // Before any mistake is reported, so that neither a wrong folder nor a broken config leaves files half written.
  STET_TRY(workspace::Journal::recover(*store, sources.root));

  std::vector<fs::path> own_paths = config::own_paths(sources);
  std::ranges::move(store->possible_folders(), std::back_inserter(own_paths));
  auto workspace = STET_TRY(workspace::Workspace::open(typed_root, own_paths, sources.encoding));

  if (!loaded && bad_config == BadConfig::GivesDefaults) loaded = config::Loaded{.config = {.sources = sources}};
  if (!loaded) return std::unexpected(std::move(loaded.error()));
  for (std::string& warning : loaded->warnings) run.warn(std::move(warning));
  return std::make_unique<Project>(std::move(loaded->config), std::move(workspace), std::move(store));
}

}  // namespace stet::frontend
