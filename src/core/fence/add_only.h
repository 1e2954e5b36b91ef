// The `add-only` lock: a file may gain definitions, members, test calls and imported names, and what exists stands.
//
// Both texts are cut into entries: a definition or a statement whole, and a class, a module or a `describe` as its own
// lines around its members. The entries that exist must recur in order, and each new one among them must be of a kind
// that may be added. A document or a data file is all lines, and may gain any.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/outline/bindings.h"
#include "core/outline/outlined_text.h"

namespace stet::fence {

struct AddOnly {
  std::string committed;       ///< The file's text in HEAD. Only what this has, too, counts as existing.
  std::optional<Span> within;  ///< For a lock on one block.
  std::string origin;          ///< ".stetlocks:3"
};

/// What `after` does that the lock forbids, as a clause: "changes test_total".
[[nodiscard]] std::optional<std::string> add_only_breach(const AddOnly& lock, const outline::OutlinedText& before,
                                                         const outline::OutlinedText& after,
                                                         const outline::Names& rebound);

}  // namespace stet::fence
