// What is locked in one file, whatever a request opens.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/fence/add_only.h"
#include "core/fence/mark.h"
#include "core/outline/outlined_text.h"

namespace stet::fence {

/// A lock that finds its blocks anew each time, so a change must not turn it to other text.
struct LockedName {
  std::string name;  ///< As `--keep` takes it.
  std::vector<Mark> marks;
  bool may_vanish = false;  ///< If it fits nothing, the file is closed, so that does not go unnoticed.
};

struct FileLocks {
  std::string closed;       ///< Why nothing in the file may change. Empty if that is not so.
  std::vector<Mark> marks;  ///< All are Keep. They include those of `names`.
  std::vector<LockedName> names;
  std::vector<AddOnly> add_only;
};

/// The spans and labels of all the blocks that `name` fits, twins included, as Keep marks of the user's.
[[nodiscard]] std::vector<Mark> marks_named(const outline::OutlinedText& file, std::string_view name);

}  // namespace stet::fence
