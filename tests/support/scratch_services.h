#pragma once
#include <gtest/gtest.h>

#include <string>

#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/store/store.h"
#include "infra/workspace/workspace.h"
#include "jobs/services.h"
#include "support/scratch.h"

namespace stet {

/// What a job needs: an empty workspace, a private store, the default config and no provider.
struct ScratchServices {
  Scratch root;
  Scratch home;
  config::Config config;
  workspace::Workspace workspace = workspace::Workspace::open(root.path).value();
  store::Store store{home.path, "", [](const std::string& warning) { ADD_FAILURE() << warning; }};
  model::Models models{config, store};
  Services services{config, workspace, store, models};
};

}  // namespace stet
