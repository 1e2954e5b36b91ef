#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/base/strings.h"
#include "core/outline/document_rules.h"
#include "core/outline/shell_pairs.h"
#include "core/outline/syntax.h"
#include "support/marked.h"

namespace stet::outline {
namespace {

/// The line that breaks when the marked text is replaced, or 0.
std::size_t broken_line(std::string_view file, std::string_view marked, std::string replacement) {
  const Marked doc(marked);
  const auto problem = check_syntax(language_of(file), doc.text, ChangeSet({doc.spans[0], std::move(replacement)}));
  return problem ? problem->line : 0;
}

TEST(CheckSyntax, NamesTheLineThatBreaks) {
  constexpr std::string_view kCode = "function a() {}\nfunction b() {\n  return ⟦f(1)⟧;\n}\nfunction c() {}\n";
  EXPECT_EQ(broken_line("a.js", kCode, "f(2)"), 0U);
  EXPECT_EQ(broken_line("a.js", kCode, "f(2"), 3U);
  EXPECT_EQ(broken_line("a.json", "{\n\"a\": 1⟦,⟧\n\"b\": 2\n}", ""), 2U);
  EXPECT_EQ(broken_line("a.lua", kCode, "f(2"), 0U);
}

TEST(CheckSyntax, ExcusesOnlyTheBlockThatWasBroken) {
  EXPECT_EQ(broken_line("a.js", "function a() {\n  f(1 2);\n  ⟦g()⟧;\n}\n", "g(3 4)"), 0U);
  EXPECT_EQ(broken_line("a.js", "function a() {\n  f(1 2);\n}\nfunction b() {\n  ⟦g()⟧;\n}\n", "g(3 4)"), 5U);
}

TEST(CheckSyntax, IsNotMisledByTheMargin) {
  EXPECT_EQ(broken_line("a.py", "x = '''\nsome ⟦prose⟧ here\nmore\n'''\n", "(text"), 0U);
  EXPECT_NE(broken_line("a.ts", "⟦namespace a {\n⟧let x = 1\nlet y = 2\n}\n", ""), 0U);
  EXPECT_NE(broken_line("a.py", "@cached\n⟦def f():\n    pass\n⟧x = 1\n", ""), 0U);
  EXPECT_EQ(broken_line("a.go", "package a\n\nvar x = ⟦1⟧", "2"), 0U);
}

TEST(CheckSyntax, KnowsPythonsIndentation) {
  constexpr std::string_view kCode = "def f():\n    if a:\n⟦        b()\n⟧    c()\n";
  EXPECT_EQ(broken_line("a.py", kCode, "        b(1,\n  2)\n# note\n        s = '''\n x'''\n        y = 1 + \\\n 2\n"),
            0U);
  EXPECT_EQ(broken_line("a.py", kCode, "    b()\n"), 3U);
  EXPECT_EQ(broken_line("a.py", kCode, ""), 3U);
  EXPECT_EQ(broken_line("a.py", kCode, "        b()\n          b()\n"), 4U);
  EXPECT_EQ(broken_line("a.py", kCode, "        b()\n      b()\n"), 4U);
  EXPECT_EQ(broken_line("a.py", kCode, "        b()\n\tb()\n"), 4U);
  EXPECT_EQ(broken_line("a.py", "x = 1\n⟦⟧y = 2\n", "  "), 2U);
}

TEST(CheckSyntax, OnlyWarnsForC) {
  const auto problem = check_syntax(language_of("a.c"), "int x = 1;\n", ChangeSet({{9, 10}, ""}));
  ASSERT_TRUE(problem);
  EXPECT_TRUE(problem->warning_only);
  EXPECT_EQ(problem->message, "missing \";\"");
}

std::optional<Problem> problem_of_new(std::string_view file, const std::string& text) {
  return check_syntax(language_of(file), "", ChangeSet({{}, text + "\n"}));
}

void check_valid(std::string_view file, std::initializer_list<std::string> texts) {
  for (const std::string& text : texts) {
    EXPECT_FALSE(problem_of_new(file, text)) << text;
    EXPECT_TRUE(problem_of_new(file, text + "\n)(")) << text;
  }
}

TEST(CheckSyntax, AcceptsValidCodeThatTheGrammarsReject) {
  check_valid("a.ts", {"let a: import('x').T<U>[];", "export type * from './a';", "interface A<in out T, out U> {}",
                       "export default function (): T;", "declare module 'a' {\n  global {\n    var a: 1;\n  }\n}",
                       "interface A {\n  a: 1\n  in: 2\n  abstract?: 3\n}", "type A = { [K in B]? : 1 };",
                       "styled.div<{\n  on: Map<A, () => B>\n}>`x`;", "class A { static accessor y = 1 }",
                       "import defer * as a from 'a';", "export * from 'a' with { type: 'json' };"});
  check_valid("a.tsx", {"<a href=\"?a=1&b=2\">Q&A and R & D {a && b}</a>;"});
  check_valid("a.jsx", {"<label class='x' for={y}>a & b</label>;", "import a from 'a' assert { type: 'json' };"});
  check_valid("a.py", {"class A[T = list[int]]:\n    pass"});
  check_valid("a.rs", {"fn f() { g(&raw, &raw const x); str![\"a\"]; }", "unsafe extern \"C\" { pub safe fn f(); }"});
  check_valid("a.go", {"package a\n\nvar p, q = new(1 + 2), new([]int)"});
  check_valid("A.java",
              {"import module java.base;", "class A { A() { check(); super(1); } }",
               "class A { void f(B @N ... b) { switch (o) { case S.C(int r) -> {} case D _, E _ -> {} } } }"});
  check_valid("a.json", {"[1e+5, 0.5E+10]"});
}

TEST(ShellPairs, MatchInValidScripts) {
  for (const auto* script :
       {"case $1 in\n  +([0-9])|done) echo 'a)' ;;\n  (*) ;&\n  if) esac", "for f do echo done; done", "rm !(a|b)",
        "for ((i = 1 << 2; i < $#; i++)); do :; done", "cat <<-'A' <<B | wc # it's\n\t\"\n\tA\nfi\nB\n",
        "function f { echo \"$(g \")\") ${a:-\"}\"} it's\"; }", "a=(\n  if # it's\n  $'\\''\n)", "f() { { a; } }",
        "if a; then\r\n  b \\\r\n  fi\r\nelif (c); then d; else e; fi\r\n", "x=$(case a in a) b ;; esac)",
        "while read -r a; do b; done < <(c) 2>&1 <<< \"$d\""}) {
    EXPECT_TRUE(shell_pairs_match(script)) << script;
  }
}

TEST(ShellPairs, MissALostHalf) {
  for (const auto* script : {"if a; then b", "if a then b; fi", "a; fi", "for a in b; c; done", "f() { a }", "echo \"a",
                             "echo $(a", "a)", "cat <<A\nb\n", "case a in a) b ;;", "while a; do b; fi", "echo ${a",
                             "if a; then\nfi", "case a in\n b c\n ;; esac", "a ;;"}) {
    EXPECT_FALSE(shell_pairs_match(script)) << script;
  }
  EXPECT_FALSE(shell_pairs_match(std::string(100'000, '(')));
}

TEST(CheckSyntax, RefusesAShellScriptOnlyIfAPairIsBroken) {
  EXPECT_TRUE(problem_of_new("a.sh", "for file do\n  rm -- !(a|b)\ndone")->warning_only);
  EXPECT_FALSE(problem_of_new("a.sh", "if true; then\n  echo")->warning_only);
  EXPECT_EQ(broken_line("a.sh", "a\n⟦if b; then\n⟧  c\nfi\n", ""), 2U);
}

std::string repeated(std::string_view piece, std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) text += piece;
  return text;
}

TEST(CheckSyntax, SaysThatItSkippedWhatIsNothingLikeItsLanguage) {
  for (const auto& [file, piece] :
       {std::pair("a.cpp", "a<"), {"a.cpp", "x = 1 "}, {"a.ts", "\"a"}, {"a.py", "a b\n"}}) {
    const auto problem = check_syntax(language_of(file), repeated(piece, 2'000'000), ChangeSet({{0, 1}, "("}));
    ASSERT_TRUE(problem) << piece;
    EXPECT_EQ(problem->kind, ProblemKind::SyntaxUnchecked) << piece;
    EXPECT_TRUE(problem->warning_only);
  }
}

TEST(CheckSyntax, DoesNotRefuseValidCodeForBeingCostly) {
  const auto numbers = [](std::size_t size) { return "[" + repeated("1,", size) + "1]"; };
  EXPECT_EQ(problem_of_new("a.json", numbers(400'000)).value().kind, ProblemKind::SyntaxUnchecked);
  EXPECT_EQ(problem_of_new("a.py", numbers(2'000'000)).value().kind, ProblemKind::SyntaxUnchecked);
  // This is read in pieces, of which none is too costly.
  EXPECT_FALSE(problem_of_new("a.json", numbers(2'000'000)));
}

TEST(CheckSyntax, StillChecksALargeFileOfRealCode) {
  const std::string code = repeated("export function total(items) {\n  return items.length + 1;\n}\n", 1'000'000);
  const auto problem = check_syntax(language_of("a.js"), code, ChangeSet({{code.size() - 2, code.size()}, ""}));
  ASSERT_TRUE(problem);
  EXPECT_FALSE(problem->warning_only);
}

std::string breaches(std::string_view marked, std::string replacement) {
  const Marked doc(marked);
  std::vector<std::string> found;
  for (const Problem& problem : check_document({{"Usage"}, true, true}, language_of("a.md"), doc.text,
                                               ChangeSet({doc.spans[0], std::move(replacement)}))) {
    found.push_back(fmt::format("{} {}", name_of(problem.kind), problem.line));
  }
  return join(found, ", ");
}

TEST(CheckDocument, ReportsWhatAChangeAdds) {
  constexpr std::string_view kText = "# A\n[use](#usage) [old](#gone)\n⟦## Usage⟧\n";
  EXPECT_EQ(breaches(kText, "## USAGE\n## Café!\n## Usage\n[a](#caf%C3%A9) [b](#usage-1) `[c](#no)`"), "");
  EXPECT_EQ(breaches(kText, "## Use"), "required_section 0, broken_link 2");
  EXPECT_EQ(breaches(kText, "### Usage"), "skipped_level 3");
  EXPECT_EQ(breaches(kText, "## Usage\n<a id=\"x\"></a>[x](#x)\n[again](#gone)"), "broken_link 5");
}

}  // namespace
}  // namespace stet::outline
