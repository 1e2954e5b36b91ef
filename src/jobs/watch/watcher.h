// One hook call, from the event to its answer.
#pragma once
#include <string>

#include "core/base/error.h"
#include "jobs/services.h"
#include "jobs/watch/event.h"

namespace stet::watch {

/// Never fails: what goes wrong is for the user to hear, and must not stop the agent. An edit is denied even then.
[[nodiscard]] Answer answer(const Services& services, const Event& event, const HookSettings& settings);

/// For the user.
[[nodiscard]] std::string trouble_with(const Error& error);

/// Reads the whole workspace once, which the first hook would otherwise have to.
[[nodiscard]] Result<> prepare(const Services& services, const HookSettings& settings);

/// An agent that is interrupted does not end its turn. This puts what it has done so far in the journal.
void record_quiet_turns(const Services& services);

}  // namespace stet::watch
