#include "core/text/diff.h"

#include <gmock/gmock.h>

#include "core/text/hunks.h"
#include "support/marked.h"

namespace stet {
namespace {

TEST(Diff, RefinesToWords) {
  const Marked before("same\nuse ⟦Redis⟧ for the ⟦café⟧.\r\n");
  const ChangeSet change = diff_words(before.text, "same\nuse Memcached for the cafés.\r\n");
  EXPECT_THAT(change.splices(),
              testing::ElementsAre(Splice{before.spans[0], "Memcached"}, Splice{before.spans[1], "cafés"}));
}

TEST(Diff, StaysAlignedWhenBothEndsChange) {
  std::string before;
  std::string after;
  for (int line = 0; line < 10'000; ++line) {
    before += std::to_string(line) + "\n";
    after += std::to_string(line + 1500) + "\n";
  }
  EXPECT_EQ(diff_lines(before, after).splices().size(), 2);
}

TEST(Diff, AlignsRepetitiveTextPastTheSearchBound) {
  std::string before;
  std::string after;
  for (int line = 0; line < 5000; ++line) {
    before += "a\nb\n";
    after += line % 5 == 0 ? "a\nb\nc\n" : "a\nb\n";
  }
  const ChangeSet change = diff_lines(before, after);
  EXPECT_EQ(change.apply(before), after);
  EXPECT_EQ(change.splices().size(), 1000);
}

TEST(Hunks, ShowContextAndAMissingFinalNewline) {
  const std::string before = "1\n2\n3\n4\n5\n6";
  EXPECT_EQ(unified_form(hunks_of(before, LineIndex(before), diff_words(before, "one\n2\n3\n4\n5\n6\n7\n"), 1)),
            "@@ -1,2 +1,2 @@\n-1\n+one\n 2\n@@ -5,2 +5,3 @@\n 5\n-6\n\\ No newline at end of file\n+6\n+7\n");
}

}  // namespace
}  // namespace stet
