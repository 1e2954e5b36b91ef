// How a thread is stored, and what is remembered of a Proposal.
#pragma once
#include <functional>
#include <string_view>
#include <vector>

#include "jobs/edit/thread/thread.h"

namespace stet::edit {

inline constexpr std::string_view kThreadPlanStep = "plan";

[[nodiscard]] Result<Exchange> read_exchange(const Services& services, std::string_view file, std::string_view id);
/// Loses no concurrent update. `change` may run more than once.
[[nodiscard]] Result<> update_thread(const Services& services, std::string_view file,
                                     const std::function<void(std::vector<Exchange>&)>& change);
/// Does nothing if the thread has been cleared meanwhile.
[[nodiscard]] Result<> update_exchange(const Services& services, std::string_view file, std::string_view id,
                                       const std::function<void(Exchange&)>& change);

[[nodiscard]] std::vector<OfferedChange> offered_changes(const landing::Proposal& proposal);
[[nodiscard]] landing::Accepted changes_with(Standing fate, const Exchange& exchange);

}  // namespace stet::edit
