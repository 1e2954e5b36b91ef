// From edits to one ChangeSet for each file that they touch.
#pragma once
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/patch/edit.h"
#include "core/patch/refusal.h"
#include "core/text/change_set.h"
#include "core/text/snapshot.h"

namespace stet::patch {

/// Gives the Snapshot for a name as a reply spelled it. The Snapshot has the canonical name, and `exists` false if
/// there is no such file. A Refused error becomes that edit's refusal; any other ends the whole call.
using Reader = std::function<Result<Snapshot>(std::string_view name)>;

struct ResolvedFile {
  Snapshot base;      ///< Created, if it does not exist.
  ChangeSet changes;  ///< All its edits composed, over the base.
  bool deleted = false;
  std::string new_name;            ///< Canonical; set when the file is renamed.
  std::vector<std::size_t> edits;  ///< The numbers of the edits that touched it.
  std::vector<Doubt> doubts;       ///< For the caller to settle, once it has drawn the fence.
  bool is_presumed_new = false;    ///< It is created only because a block stands under a name that is free.
};

struct Resolution {
  std::size_t edit_count = 0;
  std::vector<ResolvedFile> files;
  std::vector<Refusal> refusals;  ///< With any, `files` means nothing.
  std::vector<std::string> notices;
  std::string explanation;  ///< What the reply says for itself, if anything.
};

/// Makes the edits in order, each to the text that the earlier ones left. `default_file` may be empty; an edit may
/// name it by the end of its path. `readings` are the numbers of those chosen, where an earlier call offered some.
[[nodiscard]] Result<Resolution> resolve(std::vector<Edit> edits, std::string_view default_file, const Reader& read,
                                         std::span<const std::size_t> readings = {});

}  // namespace stet::patch
