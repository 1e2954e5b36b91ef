// A workspace's last conversation, for `stet edit --continue`.
#pragma once
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "jobs/edit/generate/generate.h"

namespace stet::edit {

struct Conversation {
  std::vector<std::string> files;  ///< Canonical names.
  std::vector<Turn> turns;
};
BOOST_DESCRIBE_STRUCT(Conversation, (), (files, turns))

/// Fails (Usage) if there has been none.
[[nodiscard]] Result<Conversation> last_conversation(const Services& services);
/// Makes the outcome's history, with this exchange, the last conversation. A failure is only a warning.
void remember_exchange(const Services& services, const Outcome& outcome, bool written);

}  // namespace stet::edit
