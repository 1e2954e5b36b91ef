// The one way to assemble Services.
#pragma once
#include <memory>

#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/store/store.h"
#include "infra/system/run.h"
#include "infra/workspace/workspace.h"
#include "jobs/services.h"

namespace stet::frontend {

enum class BadConfig { Fails, GivesDefaults };

/// Owns what its Services refer to.
class Project {
 public:
  /// Opens the workspace at `sources.root`, after settling any write that was interrupted. The config's warnings, and
  /// later the store's, go to `run`.
  [[nodiscard]] static Result<std::unique_ptr<Project>> open(config::Sources sources, const Run& run,
                                                             BadConfig bad_config = BadConfig::Fails);

  Project(config::Config config, workspace::Workspace workspace, std::unique_ptr<store::Store> store);
  [[nodiscard]] const Services& services() const { return services_; }

 private:
  config::Config config_;
  workspace::Workspace workspace_;
  std::unique_ptr<store::Store> store_;
  model::Models models_;
  Services services_;
};

}  // namespace stet::frontend
