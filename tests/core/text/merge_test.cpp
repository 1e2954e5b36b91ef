#include "core/text/merge.h"

#include <gtest/gtest.h>

#include <string>

namespace stet {
namespace {

/// My text with what comes in, and each conflict as ⟦mine|was|theirs⟧.
std::string merged(std::string_view base, std::string_view mine, std::string_view theirs) {
  const Merge merge = merge_texts(base, mine, theirs);
  Merge shown = merge;
  for (Conflict& one : shown.conflicts)
    one.theirs = "⟦" + std::string(one.span.in(mine)) + "|" + one.was + "|" + one.theirs + "⟧";
  return shown.yielding(mine);
}

TEST(MergeTexts, KeepsBothSidesAroundAConflict) {
  EXPECT_EQ(
      merged("the red fox and the grey dog", "the blue fox and the grey dog barks", "the white fox and the brown dog"),
      "the ⟦blue|red|white⟧ fox and the brown dog barks");
}
TEST(MergeTexts, MakesTheSameChangeOnce) { EXPECT_EQ(merged("a\nb\n", "a\nx\nb\n", "a\nx\nb\nc\n"), "a\nx\nb\nc\n"); }
TEST(MergeTexts, JoinsChangesThatOnlyTouch) { EXPECT_EQ(merged("a fox", "a fox runs", "a dog"), "a dog runs"); }
TEST(MergeTexts, MakesNoWordOutOfTwoSides) { EXPECT_EQ(merged("a fox", "a fox!", "a dog"), "a ⟦fox!|fox|dog⟧"); }
TEST(MergeTexts, ChangesAParagraphWhereItWasMovedTo) {
  const std::string base = "The baker nods.\n\nOne.\n\nTwo.\n\nThree.\n";
  const std::string changed = "The old baker nods.\n\nOne.\n\nTwo.\n\nThree.\n";
  const std::string moved = "One.\n\nTwo.\n\nThree.\n\nThe baker nods.\n";
  EXPECT_EQ(merged(base, changed, moved), "One.\n\nTwo.\n\nThree.\n\nThe old baker nods.\n");
  EXPECT_EQ(merged(base, moved, changed), merged(base, changed, moved));
}
TEST(MergeTexts, CannotOrderTwoInsertionsAtOnePoint) { EXPECT_EQ(merged("a\n", "a\nb\n", "a\nc\n"), "a\n⟦b\n||c\n⟧"); }
TEST(MergeTexts, KeepsTypingInsideWhatTheyDeleted) {
  EXPECT_EQ(merged("a\nb c\nd\n", "a\nb x c\nd\n", "a\nd\n"), "a\n⟦b x c\n|b c\n|⟧d\n");
}

}  // namespace
}  // namespace stet
