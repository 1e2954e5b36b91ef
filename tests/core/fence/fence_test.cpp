#include "core/fence/fence.h"

#include <gtest/gtest.h>

#include <random>

#include "core/text/diff.h"
#include "core/text/lines.h"
#include "support/marked.h"

namespace stet::fence {
namespace {

/// The text with only the allowed part of the change to `after` made. All the parts together must give `after`.
std::string fenced(std::string_view marked, std::string_view after, Directive directive = Directive::Modify,
                   MarkSource source = MarkSource::User) {
  const Marked before(marked);
  const Snapshot file{"a.py", before.text};
  std::vector<Mark> marks;
  marks.reserve(before.spans.size());
  for (const Span span : before.spans) marks.push_back({directive, source, file.name, span});
  ChangeSet all;
  ChangeSet allowed;
  for (const auto& [splice, verdict] : Fence(file, marks).judge(diff_lines(file.text, after))) {
    all.append(splice);
    if (verdict == Verdict::Allowed) allowed.append(splice);
  }
  EXPECT_EQ(all.apply(file.text), after);
  return allowed.apply(file.text);
}

TEST(Fence, JudgesTheLinesOfOneHunkApart) { EXPECT_EQ(fenced("⟦a = 1\n⟧b = 1\n", "a = 2\nb = 2\n"), "a = 2\nb = 1\n"); }

TEST(Fence, PairsLinesByLikeness) {
  EXPECT_EQ(fenced("⟦kick(1)\n⟧hats(8)\n", "kick(2)\n  .gain(3)\nhats(16)\n"), "kick(2)\n  .gain(3)\nhats(8)\n");
  EXPECT_EQ(fenced("hats(8)\n⟦kick(1)\n⟧", "kick(2)\n"), "hats(8)\nkick(2)\n");
}

TEST(Fence, AnInsertionAtAnEdgeBelongsToTheOpenBlock) {
  EXPECT_EQ(fenced("a\n⟦b\n⟧c\n", "x\na\ny\nb\nz\nc\nw\n"), "a\ny\nb\nz\nc\n");
}

TEST(Fence, AnInsertionAmongRepeatsCountsWhereItIsAllowed) {
  EXPECT_EQ(fenced("⟦a\n⟧\nb\n", "a\n\nnew\n\nb\n"), "a\n\nnew\n\nb\n");
}

TEST(Fence, ADeletedBlockTakesItsBlankLine) { EXPECT_EQ(fenced("a\n\n⟦b\n⟧\nc\n", "a\n\nc\n"), "a\n\nc\n"); }
TEST(Fence, ABlankLineAloneIsOutside) { EXPECT_EQ(fenced("a\n\n⟦b\n⟧\nc\n", "a\n\nB\nc\n"), "a\n\nB\n\nc\n"); }
TEST(Fence, AddInsertsButDoesNotAlter) { EXPECT_EQ(fenced("⟦a\nb\n⟧", "A\nb\nc\n", Directive::Add), "a\nb\nc\n"); }
TEST(Fence, KeepClosesOnlyItsOwnLines) {
  EXPECT_EQ(fenced("a\n⟦b\nc\n⟧", "A\nb\nx\nc\nd\n", Directive::Keep), "A\nb\nc\nd\n");
}

TEST(Fence, AMissingFinalNewlineIsNoChangeToTheLastLine) {
  EXPECT_EQ(fenced("a\r\nb⟦⟧", "a\r\nb\r\nc", Directive::Add), "a\r\nb\r\nc");
  EXPECT_EQ(fenced("a\n⟦b⟧", "a\nb\nc", Directive::Keep), "a\nb\nc");
  EXPECT_EQ(fenced("a\n\n⟦b⟧", "a"), "a");
}

TEST(Fence, OnlyAModelsMarksAllowAnImport) {
  const char* before = "from a import b\n\n⟦f()\n⟧";
  EXPECT_EQ(fenced(before, "import os\nfrom a import b, c\n\ng()\n", Directive::Modify, MarkSource::Model),
            "import os\nfrom a import b, c\n\ng()\n");
  EXPECT_EQ(fenced(before, "from a import c\n\ng()\n", Directive::Modify, MarkSource::Model),
            "from a import b\n\ng()\n");
  EXPECT_EQ(fenced(before, "import os\nfrom a import b\n\ng()\n"), "from a import b\n\ng()\n");
}

TEST(Fence, AModelsMarkCannotWidenTheUsers) {
  const Snapshot file{"a.txt", "a\n\nb\n"};
  const std::vector<Mark> marks{{Directive::Modify, MarkSource::User, "a.txt", {0, 2}},
                                {Directive::Rewrite, MarkSource::Model, "a.txt", {0, 5}}};
  EXPECT_EQ(Fence(file, marks).judge(diff_lines(file.text, "a\n\nB\n")).at(0).verdict, Verdict::Outside);
}

TEST(Fence, TheTextAroundAnOpenBlockAlwaysStands) {
  std::mt19937 random(1);
  const auto any_lines = [&](std::size_t least) {
    std::string text;
    for (std::size_t left = least + random() % 5; left > 0; --left) {
      text += std::array{"a\n", "b\n", "a b\n", "c c\n", "}\n"}[random() % 5];
    }
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string head = any_lines(0);
    const std::string tail = any_lines(0);
    const std::string marked = head + "⟦" + any_lines(1) + "⟧" + tail;
    const std::string after =
        (round % 2 == 0 ? head : any_lines(0)) + any_lines(0) + (round % 3 == 0 ? tail : any_lines(0));
    const std::string result = fenced(marked, after);
    ASSERT_TRUE(result.starts_with(head) && result.substr(head.size()).ends_with(tail)) << marked << "->\n" << after;
  }
}

}  // namespace
}  // namespace stet::fence
