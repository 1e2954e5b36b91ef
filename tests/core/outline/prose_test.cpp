#include "core/outline/prose.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "support/marked.h"

namespace stet::outline {
namespace {

/// The marked spans are the runs that are there to be read.
void check_prose(std::string_view marked_text, ProseSyntax syntax = ProseSyntax::Markdown) {
  SCOPED_TRACE(marked_text);
  const Marked doc(marked_text);
  std::vector<Span> read;
  for (const ProseBlock& block : find_prose(doc.text, syntax).blocks) {
    for (const ProseRun& run : block.runs) {
      if (run.kind != ProseRun::Kind::Opaque) read.push_back(run.span);
    }
  }
  EXPECT_EQ(read, doc.spans);
}

TEST(Prose, LeavesOutMarkup) {
  check_prose("# ⟦Title⟧\r\n\r\n- ⟦one ⟧**⟦two⟧**\r\n  ⟦😀 three⟧\r\n");
  check_prose("⟦See ⟧[⟦this⟧](http://a.example/just 'title')⟦ ⟧![alt](a.png)");
}

TEST(Prose, LeavesOutCodeAndHtml) {
  check_prose("⟦Run ⟧`make`⟦ or ⟧<code>ninja</code>⟦.⟧\n\n```\nfenced\n```\n\n    indented\n\n<div>\nblock\n</div>\n");
  check_prose("    ⟦indented⟧\n", ProseSyntax::Plain);
}

TEST(Prose, LeavesOutAddresses) {
  check_prose("⟦At ⟧https://a.example/very_very?a=1&amp;b=2⟦, ⟧www.b.example⟦ or ⟧me@c.example⟦.⟧");
}

TEST(Prose, TellsMathFromMoney) {
  check_prose("⟦Let ⟧$a*b*c$⟦ and ⟧\\(x\\)⟦ be⟧\n\n$$\nx x\n$$\n");
  check_prose("⟦It costs $5 or $10 a day.⟧");
}

TEST(Prose, LeavesOutFrontMatterAndABom) {
  check_prose("\xEF\xBB\xBF---\r\ntitle: x\r\n---\r\n⟦Text⟧");
  check_prose("+++\ntitle = 1\n+++\n⟦Text⟧");
  check_prose("---\n\n⟦After a rule⟧\n\n---\n");
}

TEST(Prose, LeavesOutMdx) {
  check_prose("import A from './a'\nexport const b = {\n\n  c: 1 }\n\n⟦import duties are high⟧\n");
  check_prose(
      "<Tabs items={['a b']}>\n    <Tab\n      name=\"a\">\n        ⟦Deep text⟧\n\n        ```\n        no\n        "
      "```\n"
      "    </Tab>\n</Tabs>\n");
  check_prose(
      "⟦Hello ⟧{user.name}⟦ ⟧<Badge of={a + b} />⟦ ⟧{/* no */}⟦ there⟧\n\n{list.map(a => (\n\n  <b>no</b>\n))}\n");
}

TEST(Prose, LeavesOutObsidiansMarks) {
  check_prose("⟦Met ⟧[[Ann Lee]]⟦ ⟧%%no%%⟦ today ⟧^a1b2\n\n%%\nno\n\nno\n%%\n⟦Seen⟧ %% no\n\nno %%\n");
  check_prose("⟦Print 5%% or 100%% of them.⟧\n");
}

TEST(Prose, ReadsAdmonitionsAndFootnotesAsTheAuthorsOwn) {
  check_prose("!!! note \"Title\"\n\n    ⟦Inside⟧\n\n        code\n\n:::tip\n⟦Also⟧\n:::\n");
  check_prose("⟦A claim.⟧[^a]\n\n[^a]: ⟦Source⟧\n[^b]: ⟦Other⟧\n\n    ⟦More⟧\n");
  const Prose prose = find_prose("> [!tip]- Title\n> Mine.\n\n> Theirs.\n");
  ASSERT_EQ(prose.blocks.size(), 2U);
  EXPECT_FALSE(prose.blocks[0].quoted);
  EXPECT_TRUE(prose.blocks[1].quoted);
}

TEST(Prose, LeavesOutCodeBetweenTemplateTags) {
  check_prose(
      "{% highlight sh %}\nno\n\nno\n{% endhighlight %}\n{{< note >}}\n⟦Yes⟧\n{{< /note >}}\n"
      "{{< tab lang=\"go\" >}}\nno\n{{< /tab >}}\n{% comment %}\nno\n{% endcomment %}\n");
}

TEST(Prose, FindsTheCommentsOfDialects) {
  const Marked doc("%%⟦ a ⟧%%\nText %%⟦b⟧%% {/*⟦ c ⟧*/} `%%no%%`\n\n{/*⟦\nd\n⟧*/}\n");
  EXPECT_EQ(find_prose(doc.text).comments, doc.spans);
}

TEST(Prose, FindsCommentsOutsideCode) {
  const Marked doc("<!--⟦ one\ntwo ⟧-->\nText <!--⟦x⟧--> `<!-- no -->`\n\n```\n<!-- no -->\n```\n");
  EXPECT_EQ(find_prose(doc.text).comments, doc.spans);
}

TEST(Prose, RunsAreOrderedAndInsideTheirBlockWhateverTheText) {
  const std::vector<std::string> parts = {"a",   " ",     "\n",     "\n\n", "*",  "`",     "$",       "$$",
                                          "[",   "](u)",  "\\(",    "\\)",  "> ", "- ",    "|",       "<!--",
                                          "-->", "://",   "@",      "www.", "é",  "&amp;", "%%",      "{",
                                          "}",   "<Tab>", "</Tab>", "[^a]", ":",  "^",     "{% a %}", "{% enda %}"};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int i = 0; i < 25; ++i) text += parts[random() % parts.size()];
    std::size_t done = 0;
    for (const ProseBlock& block : find_prose(text).blocks) {
      for (const ProseRun& run : block.runs) {
        ASSERT_TRUE(done <= run.span.begin && run.span.begin < run.span.end && block.span.contains(run.span)) << text;
        done = run.span.end;
      }
    }
  }
}

}  // namespace
}  // namespace stet::outline
