#include "core/patch/section_tools.h"

#include <gtest/gtest.h>

#include <random>

#include "core/base/strings.h"
#include "core/outline/outline.h"

namespace stet::patch {
namespace {

using SectionAction = SectionTool::Action;

SectionTool update_in(std::string header, std::string find, std::string text) {
  return {SectionAction::Update, {std::move(header)}, std::move(find), std::move(text)};
}
SectionTool tool_on(SectionAction action, std::string header, std::string text = {},
                    std::vector<std::string> after = {}) {
  return {action, {std::move(header)}, {}, std::move(text), std::move(after)};
}

/// The result, or the refusal's code.
std::string after_section_tools(std::string_view text, const std::vector<SectionTool>& tools) {
  const auto done = apply_section_tools(text, tools);
  return done ? done->changes.apply(text) : std::string(name_of(done.error().code));
}

/// Also with CRLF, and without the final line break.
void check_sections(const std::string& text, const std::vector<SectionTool>& tools, const std::string& wanted) {
  SCOPED_TRACE(text);
  const auto unended = [](const std::string& s) { return s.ends_with('\n') ? s.substr(0, s.size() - 1) : s; };
  EXPECT_EQ(after_section_tools(text, tools), wanted);
  EXPECT_EQ(after_section_tools(replace_all(text, "\n", "\r\n"), tools), replace_all(wanted, "\n", "\r\n"));
  EXPECT_EQ(after_section_tools(unended(text), tools), unended(wanted));
}

TEST(SectionTools, UpdateReplacesWholeWordsInsideTheSection) {
  check_sections("# Redis\nRedis, Redistribute\n## Sub\nRedis\n# B\nRedis\n", {update_in("Redis", "Redis", "X")},
                 "# X\nX, Redistribute\n## Sub\nX\n# B\nRedis\n");
  check_sections("# A\nunhappy\n", {update_in("A", "happy", "tidy")}, "# A\nuntidy\n");
  check_sections("# A\none\ntwo\n", {update_in("A", "one\ntwo", "one\nmore\ntwo\nend")}, "# A\none\nmore\ntwo\nend\n");
  check_sections("# A\nx\n# B\ny\n", {update_in("A", "y", "z")}, "no_match");
}

TEST(SectionTools, UpdateForgivesWrappingAndTypographyOnly) {
  check_sections("# A\nIt’s a slow\ncache.\n", {update_in("A", "It's a slow cache.", "It's a fast cache.")},
                 "# A\nIt’s a fast\ncache.\n");
  check_sections("# A\nIt holds 200 keys.\n", {update_in("A", "It holds 100 keys.", "x")}, "no_match");
  check_sections("# A\n**Store**: Redis\n", {update_in("A", "Store: Redis", "Store: X")}, "no_match");
}

TEST(SectionTools, AppendGoesBeforeSubsectionsAndJoinsAList) {
  const auto append = [](std::string text) { return tool_on(SectionAction::Append, "A", std::move(text)); };
  check_sections("# A\n\na\n\n## B\n", {append("b\n")}, "# A\n\na\n\nb\n\n## B\n");
  check_sections("# A\n", {append("\n- b")}, "# A\n\n- b\n");
  check_sections("# A\n* a\n", {append("\n\n- b\n  - c\n- d")}, "# A\n* a\n* b\n  - c\n* d\n");
  check_sections("# A\n  - a\n\n  - b\n", {append("- c")}, "# A\n  - a\n\n  - b\n\n  - c\n");
  check_sections("# A\n1. a\n", {append("- b")}, "# A\n1. a\n\n- b\n");
  check_sections("# A\n| a |\n|---|\n", {append("\n| 1 |")}, "# A\n| a |\n|---|\n| 1 |\n");
  check_sections("# A\n\n# B\n", {append("```\nopen")}, "malformed");
}

TEST(SectionTools, ReplaceKeepsTheHeadingAndMayKeepSubsections) {
  const auto replace = [](std::string text) { return tool_on(SectionAction::Replace, "A", std::move(text)); };
  const std::string text = "# A\n\na\n\n## B\n\nb\n\n# C\n";
  check_sections(text, {replace("## a\n\nnew\n")}, "# A\n\nnew\n\n## B\n\nb\n\n# C\n");
  check_sections(text, {replace("```\n# no\n```")}, "# A\n\n```\n# no\n```\n\n## B\n\nb\n\n# C\n");
  check_sections(text, {replace("new\n\n## D")}, "# A\n\nnew\n\n## D\n\n# C\n");
  check_sections(text, {replace("")}, "# A\n\n## B\n\nb\n\n# C\n");
  check_sections("# A\n***\nB\n=\n", {replace("new")}, "# A\nnew\n\nB\n=\n");
}

TEST(SectionTools, DeleteIsStrictAboutLevelAndNumber) {
  const auto remove = [](std::string header) { return tool_on(SectionAction::Delete, std::move(header)); };
  const std::string text = "# A\n\n## 1. B\n\nb\n\n### C\n\n## D\n\nd\n";
  check_sections(text, {remove("b")}, "# A\n\n## D\n\nd\n");
  check_sections(text, {remove("A > ## D")}, "# A\n\n## 1. B\n\nb\n\n### C\n");
  check_sections(text, {remove("## C")}, "no_section");
  check_sections(text, {remove("## 2. B")}, "no_section");
  check_sections(text, {remove("## Absent")}, text);
}

TEST(SectionTools, AddGoesAfterTheWholeSection) {
  const std::string text = "# T\n\n## A\n\n### B\n## C\n";
  check_sections(text, {tool_on(SectionAction::Add, "N", "## N\nn", {"A"})},
                 "# T\n\n## A\n\n### B\n\n## N\n\nn\n\n## C\n");
  check_sections(text, {tool_on(SectionAction::Add, "### B", "n")}, text + "\n### B\n\nn\n");
  check_sections(text, {tool_on(SectionAction::Add, "## A", "n")}, "section_exists");
  check_sections(text, {tool_on(SectionAction::Add, "## N", "n", {"Z"})}, "no_section");
  EXPECT_EQ(after_section_tools("", {tool_on(SectionAction::Add, "# N", "n")}), "# N\n\nn\n");
}

TEST(SectionTools, RenamedHeadingsAnswerToTheirOldNames) {
  check_sections("A\n---\n\n## B ##\n",
                 {tool_on(SectionAction::Rename, "A", "X"), update_in("B", "B", "Y"),
                  tool_on(SectionAction::Rename, "Y", "## Z"), tool_on(SectionAction::Move, "A", "", {"Y"}),
                  tool_on(SectionAction::Append, "## A", "a"), tool_on(SectionAction::Append, "B", "b")},
                 "## Z ##\n\nb\n\nX\n---\n\na\n");
}

TEST(SectionTools, MoveCarriesSubsections) {
  const std::string text = "# A\n\n## A1\n\n# B\n\nb\n\n# C\n\nc\n";
  check_sections(text, {tool_on(SectionAction::Move, "A", "", {"B"})}, "# B\n\nb\n\n# A\n\n## A1\n\n# C\n\nc\n");
  check_sections(text, {tool_on(SectionAction::Move, "C", "", {"A"})}, "# A\n\n## A1\n\n# C\n\nc\n\n# B\n\nb\n");
  check_sections(text, {tool_on(SectionAction::Move, "B", "", {"A"})}, text);
  check_sections(text, {tool_on(SectionAction::Move, "A", "", {"A1"})}, "malformed");
}

TEST(SectionTools, TwinsNeedAPathOrAnId) {
  const std::string text = "# A\n## U\n1\n# B\n## U\n2\n## U\n3\n";
  check_sections(text, {{SectionAction::Replace, {"A", "U"}, "", "x"}}, "# A\n## U\nx\n# B\n## U\n2\n## U\n3\n");
  check_sections(text, {tool_on(SectionAction::Delete, "section:u"), tool_on(SectionAction::Delete, "section:u~2")},
                 "# A\n# B\n## U\n3\n");
  const auto done = apply_section_tools(
      text, std::vector{tool_on(SectionAction::Append, "A", "more"), tool_on(SectionAction::Delete, "B > U")});
  ASSERT_FALSE(done);
  EXPECT_EQ(done.error().index, 2U);
  ASSERT_EQ(done.error().candidates.size(), 2U);
  EXPECT_EQ(done.error().candidates[1].lines.first, 7U);
}

TEST(SectionTools, WritingBackWhatWasReadChangesNothing) {
  const std::vector<std::string_view> pieces = {"\n",        "\r\n",    "text  \n", "# A\n",      "## A\r\n",
                                                "### B #\n", "C\n--\n", "- item\n", "    code\n", "```\n# no\n```\n"};
  std::mt19937 random(3);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (std::size_t count = random() % 12; count > 0; --count) text += pieces[random() % pieces.size()];
    const auto outline = outline::Outline::of_sections(text);
    for (const auto& section : outline.blocks()) {
      const std::string whole(section.span.in(text));
      const std::string body = whole.substr(section.head.size());
      ASSERT_EQ(after_section_tools(text, {tool_on(SectionAction::Replace, section.id, body)}), text);
      ASSERT_EQ(after_section_tools(text, {tool_on(SectionAction::Replace, section.id, whole)}), text);
      ASSERT_EQ(after_section_tools(text, {tool_on(SectionAction::Rename, section.id, section.header)}), text);
    }
  }
}

}  // namespace
}  // namespace stet::patch
