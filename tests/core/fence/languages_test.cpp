// The gate in each language: what would harm a kept block is found, and a harmless neighbour is not.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/fence/add_only.h"
#include "core/fence/gate.h"
#include "support/marked.h"

namespace stet::fence {
namespace {

using testing::HasSubstr;

/// Why `inserted` may not replace the marked text while `kept` is kept. Empty if it may.
std::string harm_of(const std::string& name, std::string_view kept, std::string_view marked, std::string inserted) {
  const Marked code(marked);
  const Snapshot file{name, code.text};
  const outline::OutlinedText outlined(file.name, file.text);
  const auto block = outline::find_block(outlined.outline(), file.text, kept);
  if (!block) return block.error().message;
  const std::vector<Mark> marks = {{Directive::Keep, MarkSource::Typed, name, block->span, block->label()}};
  const FileLocks locks;
  return Gate(file, outlined, marks, locks).breach_by(ChangeSet({code.spans[0], std::move(inserted)})).value_or("");
}

TEST(GateInEachLanguage, FindsANewAttribute) {
  EXPECT_THAT(harm_of("a.cs", "F", "class A {\n⟦⟧  void F() {}\n}\n", "  [AllowAnonymous]\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.php", "f", "<?php\n⟦⟧function f() {}\n", "#[Route]\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.kt", "f", "⟦⟧fun f() {}\n", "@Ignore(\"a\")\n\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.swift", "f", "⟦⟧func f() {}\n", "@MainActor\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.css", ".a", "⟦⟧.a {}\n", ".b,\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.ex", "f", "⟦⟧def f do\nend\n", "@tag :skip\n"), HasSubstr("alters"));
}

TEST(GateInEachLanguage, FindsABlockThatGrowsOrIsSwallowed) {
  EXPECT_THAT(harm_of("a.yml", "Test", "- name: Test\n  run: a\n⟦⟧- b\n", "  if: false\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.sql", "p", "CREATE PROC p AS\nSELECT 1\n⟦⟧GO\n", "DROP TABLE t\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.sql", "t", "SELECT 1;⟦⟧\nCREATE TABLE t ();\n-- */\n", " /*"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.html", "a", "<hr>⟦⟧\n<p id=a></p>\n<!-- b -->\n", "<!--"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.rb", "f", "⟦⟧def f\nend\n", "__END__\n"), HasSubstr("alters"));
  EXPECT_THAT(harm_of("a.swift", "f", "#if A\n⟦⟧func f() {}\n#endif\n", "#else\n"), HasSubstr("another parent"));
  EXPECT_THAT(harm_of("a.cs", "F", "class A {\n#if A\n⟦⟧void F() {}\n#endif\n}\n", "#else\n"),
              HasSubstr("another parent"));
}

TEST(GateInEachLanguage, JudgesAMarkdownSectionByWhatAllTheTextAboveMakesOfIt) {
  const std::string text = "# A\n\nOne.\n\n⟦⟧## B\n\nTwo.\n\n## C\n\nThree.\n\n## D\n\n{% endhighlight %}\n\n-->\n";
  for (const std::string kept : {"C", "paragraph:c:1"}) {
    for (const std::string opener : {"<!--\n", "```\n", "{% highlight sh %}\n"}) {
      EXPECT_THAT(harm_of("a.md", kept, text, opener), HasSubstr("alters")) << kept << opener;
    }
    EXPECT_THAT(harm_of("a.md", kept, text, "# Z\n\n"), HasSubstr("another parent")) << kept;
    EXPECT_EQ(harm_of("a.md", kept, text, "- More.\n\n## Z\n\n"), "") << kept;
  }
  EXPECT_THAT(harm_of("a.md", "C", text, "## C\n\n"), HasSubstr("defines it again"));
}

TEST(GateInEachLanguage, FindsAnHtmlElementAroundMarkdown) {
  const std::string text = "# A\n\n⟦⟧## B\n\nTwo.\n\n## C\n\n</del>\n";
  for (const std::string opener : {"<details>\n\n", "<DIV hidden>\n\n", "<del>\n\n", "<div>\n<div></div>\n\n"}) {
    EXPECT_THAT(harm_of("a.md", "B", text, opener), HasSubstr("HTML elements")) << opener;
    EXPECT_THAT(harm_of("a.md", "paragraph:b:1", text, opener), HasSubstr("HTML elements")) << opener;
  }
  for (const std::string harmless :
       {"<details>\n\nOne.\n\n</details>\n\n", "<div>One\nmore.</div>\n\n", "<hr>\n\n", "<p align=center>\n\n",
        "<your-token>\n\n", "```\n<div>\n```\n\n", "<!-- <div> -->\n\n", "A `<div>` or a <div> tag.\n\n",
        "- `<div>`\n\n", "<br/> `<div>`\n\n"}) {
    EXPECT_EQ(harm_of("a.md", "B", text, harmless), "") << harmless;
  }
}

TEST(GateInEachLanguage, FindsALinkThatIsDefinedAgainAbove) {
  const std::string section = "## B\n\nSee [t].\n\n[t]: /a\n\n## C\n\n";
  EXPECT_THAT(harm_of("a.md", "B", "⟦⟧" + section, "[T]: /b\n\n"), HasSubstr("links again"));
  EXPECT_EQ(harm_of("a.md", "B", "⟦⟧" + section, "[u]: /b\n\n"), "");
  EXPECT_EQ(harm_of("a.md", "B", section + "⟦⟧", "[t]: /b\n"), "");
}

TEST(GateInEachLanguage, FindsALineThatABackslashJoinsToAnother) {
  EXPECT_THAT(harm_of("Dockerfile.dev", "USER app", "RUN a⟦⟧\n\n# Why.\nUSER app\n", " && \\"),
              HasSubstr("another parent"));
  EXPECT_NE(harm_of("Makefile", "all", "SRC = a.c⟦⟧\nall: a\n", " \\"), "");
  EXPECT_EQ(harm_of("Dockerfile", "USER app", "RUN a⟦⟧\nUSER app\n", " && \\\nb"), "");
  EXPECT_EQ(harm_of("Makefile", "all", "SRC = a.c⟦⟧\n\nall: a\n", " \\"), "");
  EXPECT_EQ(harm_of("a.ini", "b", "a = C:⟦⟧\nb = 1\n", "\\"), "");
}

TEST(GateInEachLanguage, FindsAValueThatIsSetFromBelow) {
  EXPECT_THAT(harm_of(".env.local", "DEBUG", "DEBUG=0\n⟦⟧", "export DEBUG=1\n"), HasSubstr("defines it again"));
  EXPECT_THAT(harm_of(".env", "export DEBUG", "export DEBUG=0\n⟦⟧", "DEBUG=1\n"), HasSubstr("defines it again"));
  EXPECT_EQ(harm_of("a.toml", "export", "export = 0\n⟦⟧", "a = 1\n"), "");
  EXPECT_THAT(harm_of("a.py", "R", "R = {}\n⟦⟧", "R['a']['b'] = 1\n"), HasSubstr("its items"));
  EXPECT_THAT(harm_of("a.js", "r", "const r = {};\n⟦⟧", "r['a'] = 1;\n"), HasSubstr("its items"));
  EXPECT_THAT(harm_of("a.ts", "r", "const r = {};\n⟦⟧", "if (ci) {\n  r.a = 1;\n}\n"), HasSubstr("its items"));
  EXPECT_EQ(harm_of("a.py", "C", "class C:\n    a = 1\n⟦⟧", "\n\na = C.a\n"), "");
  EXPECT_EQ(harm_of("a.py", "R", "R = {}\nS = {}\n⟦⟧", "S[R['a']] = R['b']\n"), "");
}

TEST(GateInEachLanguage, FindsAYamlKeyInAStringABracketOrAnotherDocument) {
  for (const auto& [above, below] : {std::pair{"n: \"\n", "\"\n"}, {"n: &x 'it''s\n", "' # c\n"}, {"n: {\n", "}\n"}}) {
    const Marked code("a: 1\n⟦⟧b: 2\n⟦⟧c: 3\n");
    const Snapshot file{"a.yml", code.text};
    const outline::OutlinedText outlined(file.name, file.text);
    const std::vector<Mark> marks = {{Directive::Keep, MarkSource::Typed, file.name, outlined.blocks()[1].span, "b"}};
    const FileLocks locks;
    ChangeSet change({code.spans[0], above});
    change.append({code.spans[1], below});
    EXPECT_TRUE(Gate(file, outlined, marks, locks).breach_by(change)) << above;
  }
  EXPECT_THAT(harm_of("a.yml", "b", "a: 1\n⟦⟧b: 2\n", "---\n"), HasSubstr("another parent"));
  EXPECT_EQ(harm_of("a.yml", "b", "⟦⟧b: 2\n", "%YAML 1.2\n---\n"), "");
  EXPECT_EQ(harm_of("a.yml", "b", "⟦⟧b: 2\nc: it's\n", "a: 5 o'clock\n  'til late\n"), "");
  for (const std::string again : {"? b\n: 0\n", "&x b: 0\n", "\"b\": 0\n"}) {
    EXPECT_THAT(harm_of("a.yml", "b", "b: 2\nc: 3\n⟦⟧", again), HasSubstr("defines it again")) << again;
  }
}

TEST(GateInEachLanguage, TellsASecondDefinitionFromANamesake) {
  struct Case {
    std::string file, kept, marked, again, namesake;
  };
  for (const Case& each : std::vector<Case>{
           {"a.cs", "F", "class A {\n  [B(1)] void F((int, int) a) {}\n⟦⟧}\n", "  int F((int, int) a) => 1;\n",
            "  [B(1)] void F((int, int) a, int b) {}\n  void I.F((int, int) a) {}\n"},
           {"a.kt", "f", "fun f(a: () -> A) {}\n⟦⟧", "fun f(a: () -> A) = 1\n",
            "fun f(a: () -> B) {}\nfun C.f(a: () -> A) {}\n"},
           {"a.swift", "f", "struct A {\n  func f(a: Int) {}\n}\n⟦⟧", "extension A {\n  func f(a: Int) {}\n}\n",
            "extension A {\n  func f(b: Int) {}\n}\n"},
           {"a.rb", "f", "class A\n  def f; end\n⟦⟧end\n", "  alias f g\n", "  def self.f; end\n"},
           {"a.php", "f", "<?php\nclass A {\n  function f() {}\n⟦⟧}\n", "  function f($a) {}\n", "  public $f;\n"},
           {"a.css", ".a", ".a {}\n⟦⟧", ".a { b: c }\n", ".a.b {}\n@media print {\n  .a {}\n}\n"},
           {"a.vue", "f", "<script>\nfunction f() {}\n⟦⟧</script>\n", "import { f } from 'a'\n",
            "</script>\n<p id=f></p>\n<script setup>\n"},
           {"a.vue", ".a", "<style>\n.a {}\n⟦⟧</style>\n", ".a { b: c }\n", ".a.b {}\n"},
           {"a.sql", "f", "CREATE FUNCTION f(a int) AS 'a';\n⟦⟧", "create or replace function F(A INT) as 'b';\n",
            "CREATE FUNCTION f(a text) AS 'a';\nALTER FUNCTION f(a int) OWNER TO b;\n"},
           {"a.sql", "INSERT INTO t", "INSERT INTO t VALUES (1);\n⟦⟧", "", "INSERT INTO t VALUES (2);\n"},
           {"a.yml", "spec", "spec:\n  a: 1\n⟦⟧", "spec: 2\n", "---\nspec: 2\n"},
           {"a.yml", "KEY", "a:\n- name: KEY\n⟦⟧", "- name: KEY\n", "- name: OTHER\nb:\n- name: KEY\n"}}) {
    SCOPED_TRACE(each.marked);
    if (!each.again.empty()) {
      EXPECT_THAT(harm_of(each.file, each.kept, each.marked, each.again), HasSubstr("defines it again"));
    }
    EXPECT_EQ(harm_of(each.file, each.kept, each.marked, each.namesake), "");
  }
}

TEST(AddOnlyInEachLanguage, AllowsANewTestAndNoLineInAnOldOne) {
  struct Case {
    std::string file, marked, addition, line;  ///< The line goes to the first mark, and the addition to the second.
  };
  for (const Case& each : std::vector<Case>{
           {"a.cs", "class T {\n  [Fact]\n  void A() {\n⟦⟧  }\n⟦⟧}\n", "  [Fact]\n  void B() {}\n", "    return;\n"},
           {"a.rb", "describe 'a' do\n  it 'b' do\n⟦⟧    c\n  end\n⟦⟧end\n", "  it 'd' do\n    e\n  end\n",
            "    skip\n"},
           {"a.php", "<?php\nclass T {\n  function a() {\n⟦⟧  }\n⟦⟧}\n", "  #[Test]\n  function b() {}\n", "return;\n"},
           {"a.kt", "class T {\n  @Test\n  fun a() {\n⟦⟧  }\n⟦⟧}\n", "  @Test\n  fun `b c`() {}\n", "    return\n"},
           {"a.swift", "class T {\n  func a() {\n⟦⟧  }\n⟦⟧}\n", "  func b() {}\n", "    return\n"},
           {"a.vue", "<script>\nfunction a() {\n⟦⟧}\n⟦⟧</script>\n", "function b() {}\n", "  return\n"},
           {"a.sql", "DELETE FROM t\nWHERE a\n⟦⟧;\n⟦⟧", "DELETE FROM t WHERE b;\nVACUUM;\n", "OR true\n"},
           {"a.yml", "- name: a\n⟦  run: b\n⟧⟦⟧", "- name: c\n  run: d\n- e\n", "  run: f\n"},
           {"a.css", "a {\n⟦  b: c;\n⟧}\n⟦⟧", "d {\n  e: f;\n}\n@import 'g';\n", "  b: d;\n"}}) {
    SCOPED_TRACE(each.marked);
    const Marked code(each.marked);
    const auto breach_by = [&](Span place, const std::string& text) {
      const std::string after = ChangeSet({place, text}).apply(code.text);
      return add_only_breach({.committed = code.text}, {each.file, code.text}, {each.file, after}, {}).value_or("");
    };
    EXPECT_NE(breach_by(code.spans[0], each.line), "");
    EXPECT_EQ(breach_by(code.spans[1], each.addition), "");
  }
}

}  // namespace
}  // namespace stet::fence
