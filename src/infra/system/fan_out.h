// How a job does several things at once. An exception reaches whoever asks for the result, and so never ends a server.
#pragma once
#include <future>
#include <iterator>
#include <utility>
#include <vector>

namespace stet {

/// Starts `work` on a thread of its own. Destroying the future waits for it.
template <class Work>
[[nodiscard]] auto in_background(Work work) {
  return std::async(std::launch::async, std::move(work));
}

/// `work(item)` for all the items at once, with the results in their order. No thread outlives the call.
template <class Items, class Work>
[[nodiscard]] auto fan_out(const Items& items, const Work& work) {
  using Outcome = decltype(work(*std::begin(items)));
  std::vector<std::future<Outcome>> pending;
  pending.reserve(std::size(items));
  for (const auto& item : items) pending.push_back(in_background([&] { return work(item); }));
  std::vector<Outcome> outcomes;
  outcomes.reserve(pending.size());
  for (auto& each : pending) outcomes.push_back(each.get());
  return outcomes;
}

}  // namespace stet
