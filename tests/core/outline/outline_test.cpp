#include "core/outline/outline.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <md4c.h>

#include <map>
#include <random>
#include <set>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "support/marked.h"

namespace stet::outline {
namespace {

using testing::HasSubstr;

/// One entry for each block with a name, or for every block: "method:Cache.get 3-5".
std::string listing(std::string_view file, std::string_view text, bool all = false) {
  const Outline outline(file, text);
  std::vector<std::string> entries;
  for (const Block& block : outline.blocks()) {
    if (!all && block.name.empty()) continue;
    entries.push_back(fmt::format("{}{}{} {}-{}", name_of(block.kind), block.name.empty() ? "" : ":", block.name,
                                  block.lines.first, block.lines.last));
  }
  return join(entries, ", ");
}

TEST(Outline, MarkdownHasEveryKindOfBlock) {
  EXPECT_EQ(listing("a.md",
                    "---\n# no heading\ntitle: x\n---\nTitle\n=====\n\n- a\n  b\n  - c\n- d\n\n```\n# no\n```\n"
                    "> # no\n\n| a |\n|---|\n| 1 |\n---\n## Sub ##\n<!-- note -->\n[x]: /y\n\n\n",
                    true),
            "front_matter 1-4, section:Title 5-24, list 8-11, item 8-10, list 10-10, item 10-10, item 11-11, "
            "fence 13-15, quote 16-16, paragraph 16-16, table 18-20, rule 21-21, section:Sub 22-24, comment 23-23, "
            "definition 24-24");
}

TEST(Outline, ALeadingRuleIsNoFrontMatter) {
  EXPECT_EQ(listing("a.md", "---\n\n# A\n\nSome text\n\n---\n"), "section:A 3-7");
}

/// Also with CRLF, and without the final line break.
void check_markdown(const std::string& text, std::string_view wanted) {
  for (const std::string& saved : {text, replace_all(text, "\n", "\r\n"), text.substr(0, text.size() - 1)}) {
    EXPECT_EQ(listing("a.md", saved, true), wanted) << saved;
  }
}

TEST(MarkdownDialects, CodeBetweenTagsHoldsNoHeading) {
  check_markdown("# A\n{% highlight sh %}\n# fetch it\n```\n{% endhighlight %}\n# B\n",
                 "section:A 1-5, fence 2-5, section:B 6-6");
  check_markdown("- a\n\n  {{< highlight sh >}}\n# no\n{{< / highlight >}}\n", "list 1-5, item 1-5, fence 3-5");
  check_markdown("<div>\n{%- raw -%}{%- highlight sh -%}\n\n# no\n{%- endhighlight -%}{% endraw %}\n",
                 "html 1-1, fence 2-5");
  check_markdown("{{< terminal >}}\n# no\n{{< /terminal >}}\n# B\n", "environment 1-3, paragraph 2-2, section:B 4-4");
  check_markdown("a\n$$\nx\n=\ny\n$$\n%%\n\n# no\n%%\n", "paragraph 1-1, fence 2-6, comment 7-10");
}

TEST(MarkdownDialects, WhatIsNeverClosedOrOnlyShownHidesNothing) {
  for (const std::string opener :
       {"{% highlight sh %}", "{{< figure >}}", "::: a.b", "%% a", "$$", "{", "{/*", "<Tabs>"}) {
    EXPECT_EQ(listing("a.md", opener + "\n\n# A\n"), "section:A 3-3") << opener;
  }
  EXPECT_EQ(listing("a.md", "`{{< a >}}`\n# A\n`{{< /a >}}`\n"), "section:A 2-3");
  EXPECT_EQ(listing("a.md", "```\n{% highlight %}\n```\n# A\n```\n{% endhighlight %}\n```\n"), "section:A 4-7");
  EXPECT_EQ(listing("a.md", "{{< code a >}}\n# A\n{{< code >}}\n# no\n{{< /code >}}\n"), "section:A 2-5");
  EXPECT_EQ(listing("a.md", "Use %% here\n\n# A\n\n100%%\n"), "section:A 3-5");
}

TEST(MarkdownDialects, AdmonitionsAndFootnotesHoldBlocks) {
  check_markdown("::::tabs\n:::note Title\n## no\n:::\n::::\ntext\n",
                 "environment 1-5, environment 2-4, paragraph 3-3, paragraph 6-6");
  check_markdown("!!! note \"T\"\n\n    a\n\n    # no\nb\n",
                 "environment 1-5, paragraph 3-3, paragraph 5-5, paragraph 6-6");
  check_markdown("[^a]: One\ntwo\n\n    more\n[^b]: B\n\n[c]:\n  /c\n",
                 "definition 1-4, paragraph 4-4, definition 5-5, definition 7-8");
  check_markdown("+++\n# no\na = 1\n+++\n!!! Careful !!!\n", "front_matter 1-4, paragraph 5-5");
}

TEST(MarkdownDialects, MdxHasCodeAndComponents) {
  check_markdown(
      "import A from 'a'\nexport const b = f(`\n\n# no\n`)\n\n{/*\n# no\n*/}\n<Hero\n  a={`\n\n# no`}\n/>\n# A\n",
      "import 1-1, statement 2-5, comment 7-9, html 10-14, section:A 15-15");
  check_markdown("<Tabs>\n    <Tab>\n        - a\n        - b\n    </Tab>\n</Tabs>\n",
                 "environment 1-6, environment 2-5, list 3-4, item 3-3, item 4-4");
  check_markdown("# T\n<Steps>\n## A\n- a\n  </Steps>\nb\n",
                 "section:T 1-6, html 2-2, section:A 3-4, list 4-4, item 4-4, html 5-5, paragraph 6-6");
}

TEST(Outline, PlainTextHasParagraphs) {
  EXPECT_EQ(listing("a.txt", "a\nb\n\n\n# c", true), "paragraph 1-2, paragraph 5-5");
}

TEST(Outline, PythonBlocksOwnTheirCommentsAndDecorators) {
  EXPECT_EQ(listing("a.py",
                    "import os\n\n# apart\n\n# about\n@cached\nclass Cache:\n    # first\n    def get(self):\n"
                    "        x = 1\n        return x  # why\nLIMIT = 3\nmain()\n",
                    true),
            "import 1-1, comment 3-3, class:Cache 5-11, method:Cache.get 8-11, statement 10-10, statement 11-11, "
            "variable:LIMIT 12-12, statement 13-13");
}

TEST(Outline, NamesTheSymbolsOfEachGrammar) {
  EXPECT_EQ(listing("a.js",
                    "const fs = require('fs')\nexport const f = () => {\n  const x = 1\n}\n"
                    "A.prototype.b = function () {}\nexport default class C {\n  static m() {}\n}\n"),
            "function:f 2-4, method:A.b 5-5, class:C 6-8, method:C.m 7-7");
  EXPECT_EQ(
      listing("a.ts", "namespace N {\n  export interface I {\n    m(): void\n  }\n}\nclass A {\n  @log\n  m() {}\n}\n"),
      "module:N 1-5, class:N.I 2-4, method:N.I.m 3-3, class:A 6-9, method:A.m 7-8");
  EXPECT_EQ(listing("a.go", "package a\ntype S struct {\n\tn int\n}\n// Get gets.\nfunc (s *S) Get() {}\n"),
            "class:S 2-4, variable:S.n 3-3, method:S.Get 5-6");
  EXPECT_EQ(listing("a.rs", "#[derive(Debug)]\nstruct S;\nimpl<T> Tr for S<T> {\n    /// Doc.\n    fn get() {}\n}\n"),
            "class:S 1-2, class:S 3-6, method:S.get 4-5");
  EXPECT_EQ(listing("a.c", "#ifndef A\n#define N 1\nstatic char *f(void) {\n}\nint (*hook)(int);\n#endif\n"),
            "variable:N 2-2, function:f 3-4, variable:hook 5-5");
  EXPECT_EQ(listing("a.cpp", "namespace n {\ntemplate <class T>\nT& A<T>::get() {}\nclass B {\n  void m();\n};\n}\n"),
            "module:n 1-7, method:n.A.get 2-3, class:n.B 4-6, method:n.B.m 5-5");
  EXPECT_EQ(listing("A.java", "class A {\n  int n = 1;\n  @Override\n  public void m() {}\n}\n"),
            "class:A 1-5, variable:A.n 2-2, method:A.m 3-4");
  EXPECT_EQ(listing("a.json", "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"), "key:a 2-4, key:a.b 3-3");
  EXPECT_EQ(listing("run", "#!/usr/bin/env bash\nN=1\ngo() {\n  ls\n}\n"), "variable:N 2-2, function:go 3-5");
}

TEST(Outline, StrudelHasPatternsAndMembers) {
  EXPECT_EQ(listing("",
                    "setcpm(30)\n// drums\n$: stack(\n  s(\"bd\"),\n  // hats\n  s(\"hh\")\n    .fast(2)\n).room(1)\n"
                    "bass: note(\"c\")\n  .s(\"saw\")\n",
                    true),
            "statement 1-1, pattern 2-8, member 4-4, member 5-7, pattern:bass 9-10");
}

TEST(Outline, IndentationOutlinesTheRest) {
  EXPECT_EQ(
      listing("a.yml",
              "# jobs\njobs:\n  steps:\n  - run: |\n      # text\n      a: b\n    if: x\n  - b\nurl: http://x\n", true),
      "key:jobs 1-8, key:jobs.steps 3-8, item 4-7, key:jobs.steps.run 4-6, key:jobs.steps.if 7-7, item 8-8, key:url "
      "9-9");
  EXPECT_EQ(listing("a.toml", "[tool.a]\nx = [\n  1,\n]\nend = 2\n\n[b]\n"),
            "key:tool.a 1-5, key:tool.a.x 2-4, key:tool.a.end 5-5, key:b 7-7");
  EXPECT_EQ(listing("a.rb", "class A\n  # doc\n  def self.b?(x)\n    1\n  end\nend\n"), "class:A 1-6, method:A.b? 2-5");
  EXPECT_EQ(listing("a.cs", "public class A\n{\n  public List<int> B(int x)\n  {\n    C(x);\n  }\n}\n"),
            "class:A 1-7, method:A.B 3-6");
}

std::string found(std::string_view file, std::string_view text, std::string_view argument) {
  const auto block = find_block(Outline(file, text), text, argument);
  return block ? fmt::format("{}-{}", block->lines.first, block->lines.last)
               : block.error().message + ". " + block.error().hint;
}

TEST(FindBlock, ReadsHeadingsPathsIdsAndLines) {
  constexpr std::string_view kText = "# A\n## 1. 🚀 `Set-up`\n## Use\n# B\n## Use\ntext\n";
  for (const auto* name : {"set-up", "### SET-UP", "1) Set-up", "2", "L2-L2"}) {
    EXPECT_EQ(found("a.md", kText, name), "2-2");
  }
  for (const auto* name : {"B > Use", "b>use", "section:use~2", "5-99"}) EXPECT_EQ(found("a.md", kText, name), "5-6");
  EXPECT_THAT(found("a.md", kText, "Use"), HasSubstr(R"("B > Use" (section:use~2, lines 5-6))"));
  EXPECT_THAT(found("a.md", kText, "2. Set-up"), HasSubstr("Nearest: \"A > 1."));
  EXPECT_THAT(found("a.md", kText, "7-9"), HasSubstr("has 6 lines"));
}

TEST(FindBlock, ReadsAHeadingByItsVisibleWords) {
  for (const std::string title :
       {"Meet [[People/Ann Lee|Ann]]", "[[Meet]] Ann", "Meet [Ann]{.caps}", "Meet <span class=\"a\">Ann</span>",
        "Meet Ann {#ann}", "Meet Ann { #ann .wide }", "Meet Ann \\{#ann}", "Meet Ann {/* #ann */}", "Meet Ann ^a1",
        "Meet <Name of={a > b}>Ann</Name>", "<Icon /> Meet <mark>Ann</mark>", "Meet Ann {{< badge >}} {% icon a %}",
        "Meet Ann[^1] %%draft%% <!-- omit -->", "![logo](a.png) Meet *Ann*", "Meet&nbsp;==Ann=="}) {
    EXPECT_EQ(found("a.md", "# T\n## " + title + "\n", "meet ann"), "2-2") << title;
  }
  EXPECT_THAT(found("a.md", "# List<Int>\n", "List<Long>"), HasSubstr("no block"));
  EXPECT_THAT(found("a.md", "# GET /a/{id}\n", "GET /a/{name}"), HasSubstr("no block"));
}

TEST(FindBlock, ReadsSymbols) {
  constexpr std::string_view kText = "class A:\n  def get(): pass\n  def put(): pass\nclass B:\n  def get(): pass\n";
  for (const auto* name : {"put", "A.put", "A::put()", "def put", "A > put", "a.PUT"}) {
    EXPECT_EQ(found("a.py", kText, name), "3-3");
  }
  EXPECT_THAT(found("a.py", kText, "get"), HasSubstr("names 2 blocks"));
  EXPECT_THAT(found("a.py", kText, "pot"), HasSubstr("Nearest: \"A.put\""));
}

TEST(Outline, FindsBlocksByPlace) {
  const Marked code("class A:\n    # note\n    def f():\n        ⟦x⟧ = 1\n\n# apart\n\ny = 2\n");
  const Outline outline("a.py", code.text);
  EXPECT_EQ(outline.innermost_around(code.spans[0])->id, "statement:A.f:1");
  EXPECT_EQ(outline.named_around(code.spans[0])->name, "A.f");
  EXPECT_EQ(outline.starting_from(3)->name, "A.f");
  EXPECT_EQ(outline.starting_from(5)->name, "y");
  EXPECT_EQ(outline.starting_from(9), nullptr);
}

void check_literals(std::string_view file, std::string_view marked) {
  const Marked doc(marked);
  const Literals literals(language_of(file), doc.text);
  for (std::size_t at = 0; at < doc.text.size(); ++at) {
    const bool inside = std::ranges::any_of(doc.spans, [&](Span span) { return span.contains({at, at + 1}); });
    EXPECT_EQ(literals.contain(at), inside) << marked << " at " << at;
  }
}

TEST(Literals, AreStringsAndFences) {
  check_literals("a.md", "a ⟦``b`c``⟧ `\n\n⟦```\nx\n```\n⟧y\n");
  check_literals("a.py", "x = ⟦'''\n# a\n'''⟧  # it's\n");
  check_literals("a.js", "x = /'/; y = ⟦`\n// a\n`⟧\n");
  check_literals("a.yaml", "a: |⟦\n  # b\n⟧c: it's \"d\" # 'e'\nf: [⟦'g\n# h'⟧]\n");
  check_literals("a.pl", "x = ⟦<<~END\n  # a\nEND\n⟧# b\n");
  check_literals("a.rb", "x = <<~END⟦\n  # a\nEND⟧\n# b\n");
  check_literals("a.sql", "SELECT ⟦'it''s'⟧, ⟦$a$ -- b $a$⟧; DO $$ -- it's\nSELECT ⟦'c'⟧ $$;\n");
  check_literals("a.vue", "<p a=⟦'b'⟧>it's</p>\n<script>\nx = ⟦`\n// a\n`⟧\n</script>\n");
}

TEST(Language, IsKnownByNameOrText) {
  EXPECT_EQ(language_of("src/A.PY").name, "python");
  EXPECT_EQ(language_of("CMakeLists.txt").name, "cmake");
  EXPECT_EQ(language_of("README", "# Title\n").name, "markdown");
  EXPECT_EQ(language_of("a.js", "$: s('bd')\n").name, "strudel");
  EXPECT_EQ(language_of("a.js", "$: total = 1\n").name, "javascript");
  EXPECT_EQ(language_named("C++")->name, "cpp");
  EXPECT_EQ(language_named("klingon"), nullptr);
  EXPECT_TRUE(is_import_line(language_of("a.js"), "const a = require('a')"));
  EXPECT_TRUE(is_import_line(language_of("a.c"), "# include <a.h>"));
  EXPECT_FALSE(is_import_line(language_of("a.py"), "# import os"));
  EXPECT_FALSE(is_import_line(language_of("a.py"), "important = 1"));
}

std::string jumble(std::mt19937& random, const std::vector<std::string_view>& pieces) {
  std::string text;
  for (std::size_t count = random() % 30; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

std::vector<std::size_t> levels_by_md4c(std::string_view text) {
  struct Seen {
    std::size_t depth = 0;
    std::vector<std::size_t> levels;
  } seen;
  MD_PARSER parser{};
  parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* data) {
    auto& state = *static_cast<Seen*>(data);
    if (state.depth++ == 1 && type == MD_BLOCK_H) {
      state.levels.push_back(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level);
    }
    return 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE, void*, void* data) { return --static_cast<Seen*>(data)->depth, 0; };
  parser.enter_span = parser.leave_span = [](MD_SPANTYPE, void*, void*) { return 0; };
  parser.text = [](MD_TEXTTYPE, const MD_CHAR*, MD_SIZE, void*) { return 0; };
  md_parse(text.data(), static_cast<MD_SIZE>(text.size()), &parser, &seen);
  return seen.levels;
}

void check_shape(const Outline& outline, std::string_view text) {
  std::set<std::string> ids;
  std::map<const Block*, std::size_t> ends;
  for (const Block& block : outline.blocks()) {
    const Block* parent = outline.parent_of(block);
    ASSERT_TRUE(ids.insert(block.id).second) << block.id;
    ASSERT_EQ(whole_lines(text, block.span), block.span) << block.id;
    ASSERT_TRUE(block.span.contains(block.head)) << block.id;
    ASSERT_TRUE(parent == nullptr || parent->span.contains(block.span)) << block.id;
    ASSERT_LE(std::exchange(ends[parent], block.span.end), block.span.begin) << block.id;
  }
}

TEST(Outline, FindsTheHeadingsThatMd4cFinds) {
  std::mt19937 random(1);
  for (int round = 0; round < 1500; ++round) {
    const std::string text =
        "\n" + jumble(random, {"\n", "text\n", "# a\n", "  ## b\n", "===\n", "---\n", "- c\n", "1. d\n", "> e\n",
                               "> # f\n", "    g\n", "~~~\n", "<div>\n", "  h\n", "- # i\n"});
    std::vector<std::size_t> levels;
    const Outline outline = Outline::of_sections(text);
    for (const Block& section : outline.blocks()) levels.push_back(section.level);
    ASSERT_EQ(levels, levels_by_md4c(text)) << text;
    ASSERT_NO_FATAL_FAILURE(check_shape(outline, text)) << text;
    ASSERT_NO_FATAL_FAILURE(check_shape(Outline("a.md", text), text)) << text;
  }
}

TEST(Outline, BlocksNestAndNeverOverlapWhateverTheText) {
  std::mt19937 random(2);
  for (const auto* file :
       {"a.md", "a.py", "a.ts", "a.cpp", "a.yml", "a.rb", "a.toml", "a.str", "a.json", "a.sh", "a.go", "a.rs"}) {
    for (int round = 0; round < 300; ++round) {
      const std::string text = jumble(
          random, {"\n",  "\n",  "\r\n",      "\n  ", "\t",  "# a", "// b",     "/*",       "*/",    "- ",     "> ",
                   "```", "{",   "}",         "(",    ")",   "x: ", "def f():", "class A ", "y = 1", ";",      "@d",
                   "\"",  "[t]", "$: stack(", ",",    "end", "é",   "|",        "---",      "<<A",   "fn g() "});
      SCOPED_TRACE(fmt::format("{}\n{}", file, text));
      ASSERT_NO_FATAL_FAILURE(check_shape(Outline(file, text), text));
    }
  }
}

TEST(MarkdownDialects, BlocksNestAndNeverOverlapWhateverTheText) {
  std::mt19937 random(3);
  for (int round = 0; round < 5000; ++round) {
    const std::string text = jumble(random, {"\n",          "\n",           "\n",
                                             "\n",          "\r\n",         "\n# a\n",
                                             "\n## b\n",    "    ",         " ",
                                             "- ",          "> ",           "x",
                                             "```",         "<Tab>",        "</Tab>",
                                             "<Tab\n",      "/>",           "{",
                                             "}",           "{/*",          "*/}",
                                             "%%",          "$$",           ":::",
                                             ":::a",        "!!! a",        "[^a]: ",
                                             "[a]:",        "{% if %}",     "{% else %}",
                                             "{% endif %}", "{{< code >}}", "{{< /code >}}",
                                             "{{< a >}}",   "{{< /a >}}",   "import 'a'",
                                             "<div>",       "<!--",         "-->",
                                             "---"});
    SCOPED_TRACE(text);
    const Outline outline("a.md", text);
    ASSERT_NO_FATAL_FAILURE(check_shape(outline, text));
    std::vector<Span> sections;
    for (const Block& block : outline.blocks()) {
      if (block.kind == BlockKind::Section) sections.push_back(block.span);
    }
    std::vector<Span> alone;
    const Outline quick = Outline::of_sections(text);
    for (const Block& block : quick.blocks()) alone.push_back(block.span);
    ASSERT_EQ(alone, sections);
  }
}

TEST(Outline, BlocksNestAndNeverOverlapInMarkupSqlAndTheRest) {
  const std::vector<std::string_view> markup = {
      "\n",   "\n",   "\r\n",     "\n  ",      "<div id=a>", "</div>",   "<p",
      ">",    "<br>", "<script>", "</script>", "<style>",    "</style>", "<style lang=scss>",
      "<!--", "-->",  "{{",       "}}",        "{",          "}",        "\"",
      "f()",  "a {",  "// b",     "---\n",     "é",          "/*",       "*/",
      ","};
  const std::vector<std::string_view> sql = {"\n",
                                             "\n",
                                             "\r\n",
                                             "\n  ",
                                             ";",
                                             ";",
                                             "CREATE FUNCTION f ",
                                             "CREATE TABLE é ",
                                             "AS $$",
                                             "$$",
                                             " BEGIN ",
                                             " END ",
                                             " CASE ",
                                             "(",
                                             ")",
                                             "'",
                                             "-- a",
                                             "/*",
                                             "*/",
                                             "\nGO\n",
                                             "\nDELIMITER //\n",
                                             "//",
                                             " IF ",
                                             " SELECT ",
                                             " FROM stdin",
                                             "\\.",
                                             "[",
                                             "/"};
  const std::vector<std::string_view> code = {
      "\n", "\n",       "\r\n",     "\n  ",      "{",     "}",    "(",      ")",  "[",         "]",      "@a",
      "#[", "class A ", "fun f() ", "func g() ", "def h", "end",  "<?php ", "?>", "#if A",     "#endif", "/*",
      "*/", "// a",     "\"",       "<<A",       "A",     "sig ", ",",      ";",  "- name: a", "b = ",   "é"};
  std::mt19937 random(3);
  for (const auto& [files, pieces] : {std::pair{"a.html a.vue a.svelte", markup},
                                      {"a.sql", sql},
                                      {"a.cs a.rb a.php a.kt a.swift a.css a.scss a.ex a.yml a.toml", code}}) {
    for (const std::string_view file : split(files, ' ')) {
      for (int round = 0; round < 400; ++round) {
        const std::string text = jumble(random, pieces);
        SCOPED_TRACE(fmt::format("{}\n{}", file, text));
        ASSERT_NO_FATAL_FAILURE(check_shape(Outline(file, text), text));
      }
    }
  }
}

TEST(Outline, SurvivesDeepNesting) {
  const auto times = [](std::string_view piece) { return join(std::vector(20'000, piece), ""); };
  for (const auto& [file, text] : {std::pair{"a.md", times("> - ") + "x\n"},
                                   {"a.json", times("[\n") + times("]\n")},
                                   {"a.js", times("if (a) {\n") + times("}\n")},
                                   {"a.py", "x = " + times("(\n")}}) {
    const Outline outline(file, text);
    EXPECT_FALSE(outline.blocks().empty()) << file;
    for (const Block& block : outline.blocks()) ASSERT_LE(block.level, 32U);
  }
}

}  // namespace
}  // namespace stet::outline
