// What a tool call is about to touch.
#pragma once
#include <string>
#include <vector>

#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"
#include "jobs/watch/event.h"

namespace stet::watch {

/// The files that it edits, or the files and folders that its command has among its words.
[[nodiscard]] std::vector<std::string> files_named(const workspace::Workspace& workspace, const Event& event);

/// What an edit tool will write. A file is left out if that cannot be told, as when the edit will fail.
[[nodiscard]] std::vector<landing::Rewrite> forecast(const workspace::Workspace& workspace, const Event& event);

}  // namespace stet::watch
