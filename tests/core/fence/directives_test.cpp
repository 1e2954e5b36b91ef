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

TEST(TypedMarks, ANoteToPeopleIsNoDirective) { check_typed("a.py", "# DELETE THIS WHEN FIXED\nx = 1\n"); }

TEST(TypedMarks, NewDirectivesAreDropped) {
  const Snapshot file{"a.py", "x = 1\n"};
  const ChangeSet change = diff_lines(file.text, "# MODIFY THIS: raise it\nx = 2\ns = '''\n# KEEP AS-IS\n'''\n");
  EXPECT_EQ(without_new_directives(file, change).apply(file.text), "x = 2\ns = '''\n# KEEP AS-IS\n'''\n");
}

}  // namespace
}  // namespace stet::fence
