#include "jobs/review/input/enclosing.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace stet::review {
namespace {

/// The label and the text of the block around a hunk that adds only the line with "CHANGED" in it.
std::string enclosing(std::string_view path, std::string_view text) {
  const auto line = static_cast<std::size_t>(std::ranges::count(text.substr(0, text.find("CHANGED")), '\n')) + 1;
  const auto block =
      EnclosingBlocks(path, text).around({.new_start = line, .new_count = 1, .lines = {{HunkLine::Kind::Added, ""}}});
  return block ? block->label + "\n" + std::string(block->text) : "";
}

TEST(EnclosingBlocks, AreTheInnermostFunction) {
  EXPECT_EQ(enclosing("a.py", "import os\n\ndef f(\n    a,\n):\n    CHANGED\n\ndef g():\n    pass\n"),
            "f\ndef f(\n    a,\n):\n    CHANGED\n");
  EXPECT_EQ(enclosing("a.py", "class A:\n\n    def f(self):\n        CHANGED\n\n    def g(self):\n        pass\n"),
            "A.f\n    def f(self):\n        CHANGED\n");
  EXPECT_EQ(enclosing("a.js", "class A {\n  f() {\n    CHANGED;\n  }\n}\n"), "A.f\n  f() {\n    CHANGED;\n  }\n");
  EXPECT_EQ(enclosing("a.md", "# A\n\ntext\n\n## B\n\nCHANGED\n\n## C\n"), "B\n## B\n\nCHANGED\n");
  EXPECT_EQ(enclosing("a.py", "import os\n\nprint(CHANGED)\n"), "");
}

TEST(EnclosingBlocks, KeepDecoratorsAndOutdentedLines) {
  for (const auto& [path, text] : {std::pair{"a.py", "@admin_only\ndef f():\n    CHANGED\n"},
                                   {"a.rs", "#[test]\nfn f() {\n    CHANGED;\n}\n"},
                                   {"a.py", "def f():\n    CHANGED\n    return \"\"\"\ntext\n\"\"\"\n"},
                                   {"a.go", "func f() {\n\tCHANGED()\nagain:\n\tgoto again\n}\n"}}) {
    EXPECT_EQ(enclosing(path, text), std::string("f\n") + text);
  }
}

TEST(EnclosingBlocks, TakeNoVariableForAKeyword) {
  const std::string text = "def f(all):\n    a = 1\n\n    for fn in all:\n        CHANGED\n\n    return a\n";
  EXPECT_EQ(enclosing("a.py", text), "f\n" + text);
}

}  // namespace
}  // namespace stet::review
