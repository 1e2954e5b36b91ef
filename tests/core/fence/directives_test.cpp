#include "core/fence/directives.h"

#include <gtest/gtest.h>

#include "core/text/diff.h"
#include "support/marked.h"

namespace stet::fence {
namespace {

void check_typed(const std::string& name, std::string_view marked) {
  const Marked file(marked);
  std::vector<Span> spans;
  for (const Mark& mark : typed_marks({name, file.text})) spans.push_back(mark.span);
  EXPECT_EQ(spans, file.spans) << marked;
}

TEST(TypedMarks, CoverTheBlockBelow) {
  check_typed("a.py", "x = 1\n\n⟦# MODIFY THIS: faster\ndef f():\n    pass\n⟧\ny = 2\n");
  check_typed("a.md", "# T\n\n⟦<!-- KEEP AS-IS -->\n## Law\n\nText.\n⟧\n## Next\n");
  check_typed("a.strudel", "$: s(\"bd\")\n⟦// DELETE THIS\n$: s(\"hh\")\n  .fast(2)\n⟧$: s(\"sd\")\n");
}

TEST(TypedMarks, CoverWhatTheyMeanInEveryKindOfDocument) {
  check_typed("a.tex", "\\begin{itemize}\n\\item a\n⟦% KEEP AS-IS\n\\item b\n⟧\\item c\n\\end{itemize}\n");
  check_typed("a.tex", "⟦\\section{A}% KEEP AS-IS\na\n⟧\\section{B}\n100\\% keep as is\n");
  check_typed("a.tex", "\\section{A}\n\n% about\n⟦% DELETE THIS\n\\section{B}\nb\n⟧\\end{document}\n");
  check_typed("a.tex", "⟦% KEEP AS-IS\n\\begin{equation}\nx\n\\end{equation}\n⟧so\n");
  check_typed("a.rst", "A\n=\n\n⟦.. DELETE THIS\n\n.. _b:\n\nB\n=\n\nb\n⟧\nC\n=\n");
  check_typed("a.adoc", "* a\n⟦// DELETE THIS\n* b\n⟧* c\n");
  check_typed("a.adoc", "⟦////\nKEEP AS-IS\n////\nOne.\n⟧\nTwo.\n");
  check_typed("a.typ", "⟦/* KEEP AS-IS */\n#figure(\n  [a],\n)\n⟧\nTwo.\n");
  check_typed("a.org", "* A\n\n⟦#+begin_comment\nKEEP AS-IS\n#+end_comment\n* B\nb\n⟧* C\n");
}

TEST(TypedMarks, InsideAFunctionCoverTheNextStatement) {
  check_typed("a.js", "function f() {\n⟦  // DELETE THIS\n  if (a) {\n    b();\n  }\n⟧  c();\n}\nfunction g() {}\n");
}

TEST(TypedMarks, NeverReachOutOfTheirBlock) {
  check_typed("a.js", "function f() {\n  c();\n⟦  // DELETE THIS\n⟧}\nfunction g() {}\n");
}

TEST(TypedMarks, ADeletionTakesNoMoreThanItMust) {
  check_typed("a.py", "# Copyright\n⟦# DELETE THIS\nimport os\n⟧");
  check_typed("a.py", "⟦@cached\n# DELETE THIS\ndef f():\n    pass\n⟧");
  check_typed("a.md", "⟦<!-- DELETE THIS -->\n- one\n⟧- two\n");
}

TEST(TypedMarks, AreOnlyTextInStringsFencesAndHeadings) {
  check_typed("a.py", "s = '''\n# DELETE THIS\n'''\nx = 1\n");
  check_typed("a.md", "```\n<!-- DELETE THIS -->\n```\n\n# DELETE THIS\n\ntext\n");
}

TEST(TypedMarks, TakeAMethodsAttributesWithIt) {
  check_typed("a.cs", "class A {\n⟦  // DELETE THIS\n  [AllowAnonymous]\n  void F() {}\n⟧  void G() {}\n}\n");
  check_typed("a.cs", "class A {\n⟦  [AllowAnonymous]\n  // DELETE THIS\n  void F() {}\n⟧  void G() {}\n}\n");
  check_typed("a.php", "<?php\n⟦#[Route('/')]\n# DELETE THIS\nfunction f() {}\n⟧function g() {}\n");
  check_typed("a.rs", "⟦#[must_use]\n// DELETE THIS\nfn f() {}\n⟧fn g() {}\n");
  check_typed("a.kt", "⟦// MODIFY THIS\n@A(\"b\")\nfun f() {\n}\n⟧fun g() {}\n");
  check_typed("a.swift", "⟦@MainActor\n// KEEP AS-IS\nfunc f() {\n}\n⟧func g() {}\n");
  check_typed("a.rb", "class A\n⟦  # KEEP AS-IS\n  def f\n    <<A\n# DELETE THIS\nA\n  end\n⟧  def g; end\nend\n");
}

TEST(TypedMarks, AreReadInEachPartOfAPage) {
  for (const std::string name : {"a.vue", "a.svelte", "a.html"}) {
    check_typed(
        name,
        "⟦<!-- KEEP AS-IS -->\n<div>\n<p>a</p>\n</div>\n⟧<pre>\n// DELETE THIS\n</pre>\n<script>\n"
        "⟦// KEEP AS-IS\nfunction f() {\nreturn `\n// DELETE THIS\n`\n}\n⟧⟦// MODIFY THIS\nlet a = 1\n⟧</script>\n"
        "<style>\n⟦/* DELETE THIS */\na {\n}\n⟧b {}\n</style>\n");
  }
  check_typed("a.svelte", "⟦<!-- KEEP AS-IS -->\n{#if a}<b>c</b>\n  d\n{:else}\n  e\n{/if}\n⟧<p>f</p>\n");
  check_typed("a.php", "⟦<!-- KEEP AS-IS -->\n<div>\n  <?= $a ?>\n</div>\n⟧<p>b</p>\n");
}

TEST(TypedMarks, CoverAWholeStatementOrValue) {
  check_typed("a.sql", "⟦-- KEEP AS-IS\nDELETE FROM t\nWHERE a;\n⟧SELECT 1;\n");
  check_typed("a.sql",
              "DO $$\nBEGIN\n⟦  -- KEEP AS-IS\n  DELETE FROM t\n  WHERE a;\n⟧⟦  -- DELETE THIS\n  IF b THEN\n"
              "    c := 1;\n  END IF;\n⟧END $$;\n");
  check_typed("a.sql", "CREATE TABLE t (\n⟦  -- KEEP AS-IS\n  a int,\n⟧  b int\n);\n");
  check_typed("a.toml", "⟦# KEEP AS-IS\na = [\n1,\n]\n⟧b = 2\n");
  check_typed("a.yml", "steps:\n⟦# DELETE THIS\n- name: a\n  run: b\n⟧- name: c\n");
  check_typed("a.css", "⟦/* KEEP AS-IS */\na,\nb {\n}\n⟧c {}\n");
}

TEST(TypedLocks, AreReadInEverySpelling) {
  for (const std::string words :
       {"Keep as-is", "KEEP AS IS", "keep_as_is", "Keep this as is: audited", "KEEP AS\u2011IS", "NOTE: keep as is",
        "Do not edit. KEEP AS-IS", "** KEEP AS-IS **"}) {
    check_typed("a.py", "⟦# " + words + "\ndef f():\n    pass\n⟧\ny = 2\n");
  }
}

TEST(TypedLocks, AreReadInEveryComment) {
  check_typed("a.js", "⟦/*\n * KEEP AS-IS\n */\nfunction f() {}\n⟧g();\n");
  check_typed("a.js", "⟦/*\n  Audited.\n  KEEP AS-IS\n*/\nfunction f() {}\n⟧g();\n");
  check_typed("a.js", "⟦/** KEEP AS-IS */\nfunction f() {}\n⟧g();\n");
  check_typed("a.ini", "⟦; KEEP AS-IS\n[db]\nport = 1\n⟧[web]\n");
  check_typed("a.php", "<?php\n⟦# KEEP AS-IS\nfunction f() {\n  g();\n}\n⟧h();\n");
  check_typed("a.vue", "<script>\n⟦// KEEP AS-IS\nfunction f() {\n  g();\n}\n⟧h();\n</script>\n");
  check_typed("a.rst", "One.\n\n⟦.. KEEP AS-IS\n\nTwo.\n⟧\nThree.\n");
  check_typed("a.md", "⟦<!--\nKEEP AS-IS\n-->\n## Law\n\nText.\n⟧\n## Next\n");
}

TEST(TypedLocks, AfterCodeLockThatCode) {
  check_typed("a.py", "x = 1\n⟦def f():  # KEEP AS-IS\n    pass\n⟧y = 2\n");
  check_typed("a.yaml", "db:\n⟦  port: 1  # keep as is\n⟧  host: h\n");
  check_typed("a.md", "⟦## Law <!-- KEEP AS-IS -->\n\nText.\n⟧\n## Next\n");
}

TEST(TypedLocks, AreNotFoundInTextOrInPassing) {
  check_typed("a.py", "s = '# KEEP AS-IS'\n# otherwise keep as is\n# reads KEEP AS-IS comments\nkeep_as_is = 1\n");
  check_typed("a.md", "# KEEP AS-IS\n\n- Keep as is\n\n`<!-- KEEP AS-IS -->`\n\ntext\n");
  check_typed("a.yaml", "steps:\n  - keep as is\n  - other\n");
}

TEST(TypedMarks, ANoteToPeopleIsNoDirective) { check_typed("a.py", "# DELETE THIS WHEN FIXED\nx = 1\n"); }

TEST(TypedMarks, NewDirectivesAreDropped) {
  const Snapshot file{"a.py", "x = 1\n"};
  const ChangeSet change = diff_lines(file.text, "# MODIFY THIS: raise it\nx = 2\ns = '''\n# KEEP AS-IS\n'''\n");
  EXPECT_EQ(without_new_directives(file, change).apply(file.text), "x = 2\ns = '''\n# KEEP AS-IS\n'''\n");
}

}  // namespace
}  // namespace stet::fence
