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

TEST(SectionTools, DefinitionsThatOthersUseStay) {
  const std::string first = "# A\n\nSee[^n] the [Big\nDocs].\n\n";
  const std::string shared = "[^n]: A [note][deep].\n\n    More.\n\n[big docs]: /d\n[deep]:\n  /e\n";
  const std::string text = first + "# B\n\n[own] `[code]`\n\n" + shared + "[own]: /o\n";
  check_sections(text, {tool_on(SectionAction::Delete, "B")}, first + shared);
  check_sections(text, {tool_on(SectionAction::Replace, "B", "new")}, first + "# B\n\nnew\n\n" + shared);
  check_sections(text, {tool_on(SectionAction::Replace, "B", "[own]")},
                 first + "# B\n\n[own]\n\n" + shared + "[own]: /o\n");
  check_sections(text, {tool_on(SectionAction::Replace, "B", "[^n]: New.\n\n[BIG docs]: /n")},
                 first + "# B\n\n[^n]: New.\n\n[BIG docs]: /n\n");
  check_sections("# A\n\n[a]\n\n# B\n\n# C\n\n[c]\n\n[a]: /a\n[c]: /c\n",
                 {tool_on(SectionAction::Move, "C", "", {"A"})},
                 "# A\n\n[a]\n\n# C\n\n[c]\n\n[c]: /c\n\n# B\n\n[a]: /a\n");
  check_sections("# A\n[^a]\n# B\n\n[^a]: n\n\nb\n# C\n", {tool_on(SectionAction::Delete, "B")},
                 "# A\n[^a]\n\n[^a]: n\n# C\n");
  check_sections("# A\n`[a]`\n# B\n[a]: /a\n", {tool_on(SectionAction::Delete, "B")}, "# A\n`[a]`\n");
}

TEST(SectionTools, ImportsThatOthersUseStay) {
  check_sections("# A\n\nimport X from './x'\nimport { Y } from './y'\n\n<X />\n\n# B\n\n<Y />\n",
                 {tool_on(SectionAction::Delete, "A")}, "import { Y } from './y'\n\n# B\n\n<Y />\n");
}

TEST(SectionTools, NeverTakeHalfOfAPair) {
  const std::string steps = "# T\n\nt\n\n<Steps>\n\n## A\n\na\n\n## B\n\nb\n\n</Steps>\n\nafter\n";
  check_sections(steps, {tool_on(SectionAction::Delete, "B")}, replace_all(steps, "## B\n\nb\n\n", ""));
  check_sections(steps, {tool_on(SectionAction::Replace, "T", "new")}, replace_all(steps, "\nt\n", "\nnew\n"));
  check_sections(steps, {tool_on(SectionAction::Append, "T", "more")}, replace_all(steps, "\nt\n", "\nt\n\nmore\n"));
  check_sections(steps, {tool_on(SectionAction::Append, "B", "more")}, replace_all(steps, "\nb\n", "\nb\n\nmore\n"));
  const std::string tail = "{% if a %}\n## B\n{% else %}\n## C\n{% endif %}\n";
  check_sections("## A\n\na\n\n" + tail, {tool_on(SectionAction::Delete, "A")}, tail);
  check_sections("## A\n\n" + tail, {tool_on(SectionAction::Add, "N", "", {"A"})}, "## A\n\n## N\n\n" + tail);
  check_sections(tail, {tool_on(SectionAction::Delete, "B")}, replace_all(tail, "## B\n", ""));
  check_sections("<details>\n\n# A\n\na\n\n</details>\n\n# B\n", {tool_on(SectionAction::Delete, "A")},
                 "<details>\n\n</details>\n\n# B\n");
  check_sections("# A\n{% highlight sh %}\n# fetch it\n{% endhighlight %}\n# B\n",
                 {tool_on(SectionAction::Replace, "A", "new")}, "# A\nnew\n# B\n");
}

TEST(SectionTools, AppendGoesAboveARuleAndDefinitions) {
  const auto append = [](std::string text) { return tool_on(SectionAction::Append, "A", std::move(text)); };
  check_sections("# A\n\na\n\n---\n\n# B\n", {append("b")}, "# A\n\na\n\nb\n\n---\n\n# B\n");
  check_sections("# A\n- a\n***\n", {append("- b")}, "# A\n- a\n- b\n***\n");
  check_sections("# A\n---\n", {append("b")}, "# A\n\nb\n\n---\n");
  check_sections("# A\n\na[^1]\n\n---\n\n[^1]: n\n", {append("b")}, "# A\n\na[^1]\n\nb\n\n---\n\n[^1]: n\n");
  check_sections("# A\n\n[^1]: n\n", {append("[^2]: m")}, "# A\n\n[^1]: n\n\n[^2]: m\n");
}

TEST(SectionTools, RenameKeepsTheIdThatLinksLeadTo) {
  for (const std::string id : {" {#old}", " {: #old .wide }", " \\{#old}", " {/* #old */}", " ^old"}) {
    check_sections("## Old" + id + "\n", {tool_on(SectionAction::Rename, "Old", "New")}, "## New" + id + "\n");
  }
  check_sections("## Old {#old}\n", {tool_on(SectionAction::Rename, "Old", "New {#new}")}, "## New {#new}\n");
  check_sections("## Cost x^2\n", {tool_on(SectionAction::Rename, "Cost x^2", "Cost")}, "## Cost\n");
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
  const std::vector<std::string_view> pieces = {"\n",
                                                "\r\n",
                                                "text  \n",
                                                "# A\n",
                                                "## A\r\n",
                                                "### B #\n",
                                                "C\n--\n",
                                                "- item\n",
                                                "    code\n",
                                                "```\n# no\n```\n",
                                                "## [[D|d]] {#d}\n",
                                                "[a] [^n]\n",
                                                "\n[a]: /a\n",
                                                "[^n]: note\n",
                                                "***\n",
                                                "<Tabs>\n",
                                                "</Tabs>\n",
                                                "{% if a %}\n",
                                                "{% else %}\n",
                                                "{% endif %}\n",
                                                "{{< highlight sh >}}\n# no\n{{< /highlight >}}\n",
                                                ":::tip\n",
                                                ":::\n",
                                                "!!! note\n",
                                                "%%\n",
                                                "$$\n",
                                                "<details>\n\n",
                                                "</details>\n\n",
                                                "\nimport Tabs from 't'\n\n",
                                                "> [!tip]\n",
                                                "    ## deep\n"};
  std::mt19937 random(3);
  for (int round = 0; round < 1500; ++round) {
    std::string text;
    for (std::size_t count = random() % 16; count > 0; --count) text += pieces[random() % pieces.size()];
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
