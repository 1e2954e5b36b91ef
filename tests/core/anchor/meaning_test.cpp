#include "core/anchor/meaning.h"

#include <gmock/gmock.h>

#include <vector>

namespace stet::anchor {
namespace {

bool are_opposites(const std::string& a, const std::string& b) {
  return changes_negation(std::vector{a}, std::vector{b});
}

TEST(Meaning, KnowsOppositesInAnyForm) {
  EXPECT_TRUE(are_opposites("added", "removing"));
  EXPECT_TRUE(are_opposites("creation", "deletion"));
  EXPECT_TRUE(are_opposites("allows", "denied"));
  EXPECT_TRUE(are_opposites("stopped", "beginning"));
  EXPECT_FALSE(are_opposites("closing", "closed"));
}

}  // namespace
}  // namespace stet::anchor
