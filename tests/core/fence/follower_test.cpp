#include "core/fence/follower.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

/// `now` with the change from `before` to `changed` made in it, or "lost".
std::string followed(std::string_view name, std::string_view before, std::string_view changed, std::string_view now,
                     SamePoint same_point = SamePoint::Clashes) {
  std::vector<Splice> splices;
  for (const auto& splice : Follower(name, before, now).carry(diff_phrases(before, changed), same_point)) {
    if (!splice) return "lost";
    splices.push_back(*splice);
  }
  return ChangeSet::from(splices).value().apply(now);
}

std::string service(std::string_view name, int replicas) {
  return fmt::format("{}:\n  image: app\n  replicas: {}\n", name, replicas);
}
std::string item(std::string_view name, int replicas) {
  return fmt::format("- image: app\n  name: {}\n  replicas: {}\n", name, replicas);
}
std::string function(std::string_view name, std::string_view more = "") {
  return fmt::format("def {}(u):\n    audit(u)\n{}", name, more);
}

TEST(Follower, FollowsABlockByItsName) {
  EXPECT_EQ(followed("c.yaml", service("web", 1) + service("db", 1), service("web", 3) + service("db", 1),
                     service("db", 1) + service("web", 1)),
            service("db", 1) + service("web", 3));
}

TEST(Follower, FollowsABlockWithoutANameByWhatItHolds) {
  const std::string before = item("web", 1) + item("db", 1);
  const std::string changed = item("web", 3) + item("db", 1);
  EXPECT_EQ(followed("c.yaml", before, changed, item("db", 1) + item("web", 1)), item("db", 1) + item("web", 3));
  EXPECT_EQ(followed("c.yaml", before, changed, item("db", 1) + item("web", 1) + "  port: 80\n"),
            item("db", 1) + item("web", 3) + "  port: 80\n");
}

TEST(Follower, NeverTakesALookAlikeForABlockThatIsGone) {
  EXPECT_EQ(followed("c.yaml", service("web", 1) + service("db", 1), service("web", 3) + service("db", 1),
                     service("api", 1) + service("db", 1)),
            "lost");
  EXPECT_EQ(followed("c.yaml", item("web", 3) + item("db", 1), item("web", 1) + item("db", 1), item("db", 3)), "lost");
}

TEST(Follower, ASpliceIsMadeOnlyIfItsOwnBlockHasIt) {
  const auto job = [](const std::string& name, const std::string& step) {
    return "def " + name + "():\n    start()\n    " + step + "\n    stop()\n\n";
  };
  const std::string before = job("mail", "wait(retries, 8)") + job("sync", "wait(depth, 9)");
  const ChangeSet back = diff_phrases(before, job("mail", "wait(depth, 8)") + job("sync", "wait(depth, 9)"));
  const std::string swapped = job("sync", "wait(depth, 9)") + job("mail", "wait(retries, 8)");
  EXPECT_EQ(Follower("a.py", before, swapped).not_yet_made(back), back);
  const std::string by_hand = job("sync", "wait(depth, 9)") + job("mail", "wait(depth, 8)");
  EXPECT_TRUE(Follower("a.py", before, by_hand).not_yet_made(back).empty());
}

TEST(Follower, ANewBlockNeverSplitsItsLookAlike) {
  const auto job = [](const std::string& name, const std::string& more = "") {
    return "[[jobs]]\nquota = 1\n" + more + "width = 2\ndepth = 3\nname = \"" + name + "\"\n\n";
  };
  const std::string before = job("load") + job("save");
  const std::size_t middle = before.find("name = \"save");
  const ChangeSet change(Splice{{middle, middle}, "name = \"mail\"\n\n[[jobs]]\nquota = 1\nwidth = 2\ndepth = 3\n"});
  const std::string now = job("load") + job("save", "timeout = 9\n");
  const auto carried = Follower("a.toml", before, now).carry(change, SamePoint::Clashes).front();
  ASSERT_TRUE(carried);
  EXPECT_EQ(ChangeSet(*carried).apply(now), job("load") + job("mail") + job("save", "timeout = 9\n"));
}

TEST(Follower, FollowsARenameThatOtherLinesWitness) {
  EXPECT_EQ(followed("d.md", "# A\n\nOne.\n\nTwo.\n", "# A\n\nOne.\n\nThree.\n", "# B\n\nOne.\n\nTwo.\n"),
            "# B\n\nOne.\n\nThree.\n");
}

TEST(Follower, AnAddedLastLineStaysWithItsFunction) {
  const std::string more = "    u.save()\n";
  EXPECT_EQ(followed("m.py", function("f") + function("g"), function("f", more) + function("g"),
                     function("g") + function("f")),
            function("g") + function("f", more));
  EXPECT_EQ(followed("m.py", function("f"), function("f", more), "class A:\n    def f(u):\n        audit(u)\n"),
            "lost");
}

TEST(Follower, ADecoratorStaysWithItsFunction) {
  EXPECT_EQ(followed("m.py", function("f") + function("g"), function("f") + "@cached\n" + function("g"),
                     function("g") + function("f")),
            "@cached\n" + function("g") + function("f"));
}

TEST(Follower, ADeletedBlockTakesItsBlankLinesFromEitherSide) {
  EXPECT_EQ(followed("m.py", function("f") + "\n" + function("g"), function("g"), function("g") + "\n" + function("f")),
            function("g"));
}

TEST(Follower, LookAlikesThatTheOutlineLacksAreLostWhenReordered) {
  const auto list = [](std::string_view first, int size, std::string_view second) {
    return fmt::format(
        "L = [\n  dict(\n    name='{}',\n    size={},\n  ),\n  dict(\n    name='{}',\n    size=1,\n  ),\n]\n", first,
        size, second);
  };
  EXPECT_EQ(followed("m.py", list("a", 1, "b"), list("a", 2, "b"), list("b", 1, "a")), "lost");
}

TEST(Follower, KeepsTypingOnTheSameLine) {
  EXPECT_EQ(followed("a.txt", "red fox jumps over dogs", "blue fox jumps over dogs", "red fox jumps over cats"),
            "blue fox jumps over cats");
}

TEST(Follower, LosesWordsThatWereEditedOrNowFitTwice) {
  EXPECT_EQ(followed("a.txt", "a red b", "a blue b", "a reds b"), "lost");
  EXPECT_EQ(followed("a.txt", "red of fox", "big of dog", "red out of fox"), "lost");
  EXPECT_EQ(followed("a.txt", "a\nnew", "a", "a\nnew too"), "lost");
  EXPECT_EQ(followed("a.txt", "a red car\n", "a big red car\n", "a red bus and a red car\n"), "lost");
}

TEST(Follower, KeepsALineTypedAfterOneThatGoes) {
  EXPECT_EQ(followed("a.txt", "a\nnew\n", "a\n", "a\nnew\nmine\n"), "a\nmine\n");
}

TEST(Follower, AnInsertionGoesAfterAnotherOnlyIfAskedTo) {
  const auto log = [](std::string_view more) { return fmt::format("# Log\n\nOne.\n{}\n# End\n", more); };
  EXPECT_EQ(followed("a.md", log(""), log("\nMine.\n"), log("\nTheirs.\n")), "lost");
  EXPECT_EQ(followed("a.md", log(""), log("\nMine.\n"), log("\nTheirs.\n"), SamePoint::GoesAfter),
            log("\nTheirs.\n\nMine.\n"));
  EXPECT_EQ(followed("a.md", log(""), log("\nMine.\n"), log("\nMine.\n"), SamePoint::GoesAfter), "lost");
}

TEST(Follower, NewLinesTakeTheEndsThatTheFileHasNow) {
  EXPECT_EQ(followed("a.txt", "a\nd\n", "a\nb\nc\nd\n", "a\r\nd\r\n"), "a\r\nb\r\nc\r\nd\r\n");
  EXPECT_EQ(followed("a.txt", "a\r\nd\r\n", "a\r\nb\r\nd\r\n", "a\nd\n"), "a\nb\nd\n");
}

TEST(Follower, ABlockMayMoveToOrFromAnEndWithoutALineBreak) {
  const auto bare = [](std::string_view text) { return std::string(without_ending(text)); };
  const std::string more = "    u.save()\n";
  EXPECT_EQ(followed("m.py", bare(function("g") + function("f")), bare(function("g") + function("f", more)),
                     bare(function("f") + function("g"))),
            bare(function("f", more) + function("g")));
  EXPECT_EQ(followed("m.py", bare(function("f", more) + function("g")), bare(function("f") + function("g")),
                     bare(function("g") + function("f", more))),
            bare(function("g") + function("f")));
  EXPECT_EQ(followed("a.txt", "a\nb\n", "a\nb", "z\na\nb\n"), "z\na\nb");
}

}  // namespace
}  // namespace stet::fence
