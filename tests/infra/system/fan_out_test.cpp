#include "infra/system/fan_out.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <stdexcept>

namespace stet {
namespace {

TEST(FanOut, RunsAllAtOnceAndKeepsTheirOrder) {
  std::latch all_started(3);
  const auto doubled = [&](int number) {
    all_started.arrive_and_wait();
    return 2 * number;
  };
  EXPECT_EQ(fan_out(std::vector{3, 1, 2}, doubled), (std::vector{6, 2, 4}));
}

TEST(FanOut, CarriesAnExceptionBackOnceAllHaveEnded) {
  std::atomic<int> finished = 0;
  const auto work = [&](int number) {
    if (number == 0) throw std::runtime_error("broken");
    return ++finished;
  };
  const std::vector numbers{0, 1, 2};
  EXPECT_THROW((void)fan_out(numbers, work), std::runtime_error);
  EXPECT_EQ(finished, 2);
}

}  // namespace
}  // namespace stet
