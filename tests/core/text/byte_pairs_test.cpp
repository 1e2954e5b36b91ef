#include "core/text/byte_pairs.h"

#include <gmock/gmock.h>

namespace stet {
namespace {

double overlap_of_lines(std::string_view a, std::string_view b) { return BytePairs(a).overlap(BytePairs(b)); }

TEST(BytePairs, GivesTheShareInCommon) {
  EXPECT_EQ(overlap_of_lines("tap", "tan"), 0.5);
  EXPECT_EQ(overlap_of_lines("tap", "xyz"), 0);
}

TEST(BytePairs, IgnoresSpaceAroundALine) {
  EXPECT_EQ(overlap_of_lines("  }\n", "}"), 1);
  EXPECT_EQ(overlap_of_lines("", " \n"), 1);
  EXPECT_EQ(overlap_of_lines("", "}"), 0);
}

TEST(BytePairs, NeedsNoGapsBetweenWords) { EXPECT_GT(overlap_of_lines("今天天气很好", "今天天气真好"), 0.5); }

}  // namespace
}  // namespace stet
