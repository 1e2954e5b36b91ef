#include "core/patch/section_chain.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "support/generators.h"
#include "support/many_section_tools.h"

namespace stet::patch {
namespace {

std::string guide_of(std::size_t parts) {
  std::string text = "# Guide\n\nAbout it.\n\n";
  for (std::size_t part = 0; part < parts; ++part)
    text += fmt::format("## P{0}\n\nText {0}.\n\n### Use\n\nSo.\n\n", part);
  return text;
}

std::string excerpt_text(const std::string& text, const SectionTool& tool) {
  const auto outline = outline::Outline::of_sections(text);
  const auto excerpt = SectionChain({text, outline, {}}).excerpt_for(tool);
  return excerpt ? excerpt->text : "none";
}

TEST(SectionChain, AnExcerptDoesNotGrowWithTheDocument) {
  const SectionTool tool{.action = SectionTool::Action::Replace, .header = {"Guide > p5 > Use"}};
  const std::string excerpt = excerpt_text(guide_of(900), tool);
  EXPECT_TRUE(excerpt.contains("## P5\n\nText 5.\n\n### Use\n\nSo.\n\n## P6\n"));
  EXPECT_EQ(excerpt.size(), excerpt_text(guide_of(200), tool).size());
}

TEST(SectionChain, LeavesToTheWholeTextWhatDependsOnIt) {
  using enum SectionTool::Action;
  const std::string text =
      "# A\n\nSee[^1].\n\n<div>\n\n# B\n\n# C\n\n# D\n\n</div>\n\n# E\n\n# F\n\n[^1]: Note.\n\n# G\n";
  EXPECT_EQ(excerpt_text(text, {Append, {"D"}}), "none");
  EXPECT_EQ(excerpt_text(text, {Delete, {"F"}}), "none");
  EXPECT_NE(excerpt_text(text, {Append, {"F"}}), "none");
  EXPECT_EQ(excerpt_text(text, {Append, {"H"}}), "none");
}

TEST(SectionChain, ManyToolsAtOnePlaceKeepTheirOrder) {
  std::vector<SectionTool> tools;
  std::string added;
  for (int number = 0; number < 400; ++number) {
    tools.push_back(
        {.action = SectionTool::Action::Add, .header = {fmt::format("N{}", number)}, .insert_after = {"A"}});
    added.insert(0, fmt::format("# N{}\n\n", number));
  }
  const outline::Language& markdown = *outline::language_named("markdown");
  EXPECT_EQ(account_of_tools(markdown, "# A\n\n# B\n", tools, 1), "# A\n\n" + added + "# B\n");
  tools.push_back(tools[7]);
  EXPECT_TRUE(account_of_tools(markdown, "# A\n\n# B\n", tools, 1).starts_with("401: the section \"# N7\" is already"));
}

RC_GTEST_PROP(SectionChain, ExcerptsGiveWhatTheWholeTextDoes, ()) {
  std::mt19937 random(any_below(1'000'000));
  const std::string difference = excerpts_differ(
      *outline::language_named("markdown"), {"# @", "@\n---", "### @ ###", "#### @"},
      {"A text, a word.", "- a\n- b", "| a |\n|---|", "```\n# a\n```", "---", "> a", "<!-- KEEP AS-IS -->", "    a",
       "See[^1] and [a].", "[^1]: A note.", "[a]: /a", "<div>\n\na\n\n</div>", "$$\na\n$$"},
      {"```", "<div>", "</div>", "<Tab>", "</Tab>", "<!--", "-->", "{% if a %}", "{% endif %}", ":::note", ":::", "%%",
       "{% highlight sh %}", "{% endhighlight %}", "import A from 'a'", "<A />", "===", "<pre>"},
      random);
  if (!difference.empty()) RC_FAIL(difference);
}

}  // namespace
}  // namespace stet::patch
