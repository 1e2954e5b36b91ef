// Puts the hook into an agent's settings, takes it out, and checks it.
#pragma once
#include <string>
#include <vector>

#include "frontends/hooks/agent.h"

namespace stet::hooks {

enum class Scope { Project, User };

struct Installation {
  std::string agent;
  std::string file;
  bool changed = false;
  std::vector<std::string> notices;
};
BOOST_DESCRIBE_STRUCT(Installation, (), (agent, file, changed, notices))

[[nodiscard]] Result<Installation> install(const Services& services, const Agent& agent, Scope scope);
[[nodiscard]] Result<Installation> uninstall(const Services& services, const Agent& agent, Scope scope);

/// Those of every agent, since one could as well take out another's hook.
[[nodiscard]] watch::HookSettings hook_settings(const workspace::Workspace& workspace);

}  // namespace stet::hooks
