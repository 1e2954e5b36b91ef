#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "core/outline/outline.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

std::string every_field_of(const Outline& outline) {
  std::string fields;
  for (const Block& b : outline.blocks()) {
    fields += fmt::format("{} {} {} {}-{} {}-{} {}-{} {} {} {}\n", b.id, b.level, b.parent.value_or(-1), b.span.begin,
                          b.span.end, b.lines.first, b.lines.last, b.head.begin, b.head.end, b.head_line, b.own_begin,
                          b.conditions);
  }
  return fields;
}

void check_against_a_full_parse(std::string_view name, const std::vector<std::string>& blocks,
                                const std::vector<std::string>& lines) {
  const Language& language = language_of(name);
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (int i = 0; i < 9; ++i) text += blocks[random() % blocks.size()];
    const LineIndex index(text);
    ChangeSet change;
    for (std::size_t line = 1 + random() % 12; line <= index.count() + 1; line += 2 + random() % 30) {
      change.append({{index.start_of(line), index.start_of(line + random() % 2)}, lines[random() % lines.size()]});
    }
    const std::string changed = change.apply(text);
    ASSERT_EQ(every_field_of(Outline(language, text).after(language, change, changed)),
              every_field_of(Outline(language, changed)))
        << text << "----\n"
        << changed;
  }
}

TEST(OutlineAfter, IsThatOfTheNewTextInPython) {
  check_against_a_full_parse(
      "a.py",
      {"def f():\n    a()\n\n", "# note\n@d\nclass A:\n    def m(self):\n        pass\n", "x = 1\n", "# apart\n\n",
       "s = '''\nq\n'''\n"},
      {"", "\n", "    b()\n", "@e\n", "'''\n", "# c\n", "    # c\n", "def g():\n    pass\n", "else:\n", "y = (\n"});
}

TEST(OutlineAfter, IsThatOfTheNewTextInJavaScript) {
  check_against_a_full_parse(
      "a.js",
      {"function f() {\n  a();\n}\n\n", "/* note */\nclass A {\n  m() {}\n}\n", "const x = y\n", "// apart\n\n",
       "s = `\nq\n`;\n"},
      {"", "\n", "(b)();\n", "/*\n", "`\n", "// c\n", "}\n", "if (z)\n", "export\n", "function g() {}\n"});
}

TEST(OutlineAfter, IsThatOfTheNewTextInC) {
  check_against_a_full_parse(
      "a.c", {"int f() {\n  a();\n}\n\n", "#ifdef A\nint g() {}\nint h() {}\n#endif\n", "int x;\n", "/* apart */\n\n"},
      {"", "\n", "#if 0\n", "#endif\n", "#else\n", "static\n", "/*\n", "int y;\n"});
}

TEST(OutlineAfter, IsThatOfTheNewTextInTheOtherLanguages) {
  const std::vector<std::string> braces = {"",        "\n",       "}\n",  "/*\n", "// c\n", "class B {}\n",
                                           "#if A\n", "#endif\n", "@C\n", "[C]\n"};
  check_against_a_full_parse(
      "a.cs", {"/// Doc.\n[A]\nclass A {\n  void F() {}\n}\n\n", "#if B\nenum E {}\n#endif\n", "// apart\n\n"}, braces);
  check_against_a_full_parse("a.kt", {"@A(1)\nfun f() {\n  a()\n}\n\n", "class A\n", "val a = 1\n", "// apart\n\n"},
                             braces);
  check_against_a_full_parse(
      "a.swift", {"@A\nfunc f() {\n  a()\n}\n\n", "#if B\nlet b = 1\nlet c = 2\n#endif\n", "// apart\n\n"}, braces);
  check_against_a_full_parse("a.css", {"a {\n  b: c;\n}\n\n", "@media x {\n  d {}\n}\n", "/* apart */\n\n"},
                             {"", "\n", "}\n", "/*\n", "e,\n", "f {}\n", "g: h;\n"});
  check_against_a_full_parse(
      "a.rb", {"# Doc.\ndef f\n  a\nend\n\n", "class A\n  B = 1\nend\n", "s = <<A\nq\nA\n", "desc 'a'\ntask :a\n"},
      {"", "\n", "end\n", "=begin\n", "__END__\n", "A\n", "sig { a }\n", "b(<<A)\n", "  .c\n", "def g; end\n"});
  check_against_a_full_parse("a.php", {"<?php\n", "function f() {\n  a();\n}\n", "class A {}\n"},
                             {"", "?>\n", "#[A]\n", "/*\n", "b();\n"});
}

}  // namespace
}  // namespace stet::outline
