#include "core/text/code_fence.h"

#include <gmock/gmock.h>

namespace stet {
namespace {

TEST(CodeFence, ReadsIndentRunAndInfo) {
  EXPECT_THAT(fence_line("  ```` js a.js \r\n"), testing::Optional(testing::FieldsAre("  ", "````", "js a.js")));
  EXPECT_THAT(fence_line("~~~ `a`"), testing::Optional(testing::FieldsAre("", "~~~", "`a`")));
}

TEST(CodeFence, IsNoCodeSpanAndNoShortRun) {
  for (const auto* line : {"", "``", "~~a~~", "```a```", "a ```"}) EXPECT_FALSE(fence_line(line)) << line;
}

TEST(CodeFence, ClosesWithABareRunAtLeastAsLong) {
  const FenceLine opener = *fence_line("````js");
  for (const auto* line : {"````", "````` "}) EXPECT_TRUE(fence_line(line)->closes(opener)) << line;
  for (const auto* line : {"```", "~~~~", "````js"}) EXPECT_FALSE(fence_line(line)->closes(opener)) << line;
}

TEST(CodeFence, TellsBackticksAtTheMargin) {
  EXPECT_TRUE(is_backtick_fence("```js"));
  for (const auto* line : {"~~~", " ```", "```a```"}) EXPECT_FALSE(is_backtick_fence(line)) << line;
}

}  // namespace
}  // namespace stet
