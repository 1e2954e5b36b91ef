// Work on many files at once.
#pragma once
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

#include "infra/system/fan_out.h"

namespace stet::context {

/// As fan_out(), for many small items: a thread for each core takes the next one.
template <class Items, class Work>
[[nodiscard]] auto on_all_cores(const Items& items, const Work& work) {
  constexpr unsigned kMostThreads = 8;
  std::vector<decltype(work(items[0]))> outcomes(items.size());
  std::atomic<std::size_t> next = 0;
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, kMostThreads);
  (void)fan_out(std::vector<int>(std::min(threads, items.size())), [&](int /*thread*/) {
    for (std::size_t i = next++; i < items.size(); i = next++) outcomes[i] = work(items[i]);
    return true;
  });
  return outcomes;
}

}  // namespace stet::context
