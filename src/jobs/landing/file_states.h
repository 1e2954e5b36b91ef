// Several states of one file, decoded alike.
#pragma once
#include <string>
#include <vector>

#include "core/text/snapshot.h"
#include "infra/workspace/file_write.h"
#include "infra/workspace/workspace.h"

namespace stet::landing {

struct FileStates {
  std::vector<Snapshot> each;  ///< The text of binary data or of a link is one line that describes it.
  bool are_text = true;
};

/// They share one guess of the encoding, or the same bytes would seem to have changed. Plain ASCII shares it too.
[[nodiscard]] FileStates states_of(const workspace::Workspace& workspace, const std::string& name,
                                   const std::vector<const workspace::Content*>& contents);

}  // namespace stet::landing
