// The section tools in LaTeX, reStructuredText, AsciiDoc, Typst and Org.
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <vector>

#include "core/base/strings.h"
#include "core/patch/section_tools.h"
#include "support/document_rules.h"
#include "support/generators.h"
#include "support/many_section_tools.h"

namespace stet::patch {
namespace {

using Do = SectionTool::Action;

SectionTool order(Do action, std::string header, std::string text = {}, const std::string& after = {}) {
  return {action,
          {std::move(header)},
          {},
          std::move(text),
          after.empty() ? std::vector<std::string>() : std::vector{after}};
}

/// The result, or the refusal's code.
std::string after_order(std::string_view file, std::string_view text, const SectionTool& tool) {
  const auto done = apply_section_tools(text, {&tool, 1}, outline::language_of(file));
  return done ? done->changes.apply(text) : std::string(name_of(done.error().code));
}

/// Also with CRLF, and without the final line break.
void check_order(std::string_view file, const std::string& text, const SectionTool& tool, const std::string& wanted) {
  SCOPED_TRACE(text);
  const auto unended = [](const std::string& s) { return s.ends_with('\n') ? s.substr(0, s.size() - 1) : s; };
  const std::string plain = after_order(file, text, tool);
  EXPECT_EQ(plain, wanted);
  if (plain != wanted) return;
  EXPECT_EQ(after_order(file, replace_all(text, "\n", "\r\n"), tool), replace_all(wanted, "\n", "\r\n"));
  EXPECT_EQ(after_order(file, unended(text), tool), unended(wanted));
}

TEST(DocumentTools, ReplaceKeepsWhatBelongsToTheHeading) {
  const SectionTool tool = order(Do::Replace, "A", "new");
  check_order("a.tex", "\\section{A}\n\\label{a}\nold\n\\end{document}\n", tool,
              "\\section{A}\n\\label{a}\nnew\n\\end{document}\n");
  check_order("a.tex", "\\paragraph{A} old\nolder\n", tool, "\\paragraph{A} new\n");
  check_order("a.typ", "= A\n<a>\n\nold\n", tool, "= A\n<a>\n\nnew\n");
  check_order("a.org", "* A\n:PROPERTIES:\n:ID: 1\n:END:\nold\n", tool, "* A\n:PROPERTIES:\n:ID: 1\n:END:\nnew\n");
  check_order("a.adoc", "= A\nAnn Lee\n\nold\n", tool, "= A\nAnn Lee\n\nnew\n");
  check_order("a.rst", "A\n====\n\nold\n\n.. _b:\n\nB\n====\n", tool, "A\n====\n\nnew\n\n.. _b:\n\nB\n====\n");
}

TEST(DocumentTools, ReplaceDropsWhatItsContentRepeats) {
  check_order("a.typ", "= A\nold\n", order(Do::Replace, "A", "// why\n= A\nnew"), "= A\n// why\nnew\n");
  check_order("a.tex", "\\section{A}\n\\label{a}\nold\n\\end{document}\n",
              order(Do::Replace, "A", "\\section{A}\n\\label{a}\nnew\n\\end{document}"),
              "\\section{A}\n\\label{a}\nnew\n\\end{document}\n");
  check_order("a.rst", ".. _a:\n\nA\n====\n\nold\n", order(Do::Replace, "A", ".. _a:\n\nA\n====\n\nnew"),
              ".. _a:\n\nA\n====\n\nnew\n");
}

TEST(DocumentTools, MarkdownHeadingsTakeTheDocumentsSyntax) {
  const SectionTool tool = order(Do::Add, "## R&D", "b\n\n### Sub\n\nc", "## A");
  check_order("a.tex", "\\section{A}\n", tool, "\\section{A}\n\n\\section{R\\&D}\n\nb\n\n\\subsection{Sub}\n\nc\n");
  check_order("a.rst", "A\n~~~~\n", tool, "A\n~~~~\n\nR&D\n~~~\n\nb\n\nSub\n===\n\nc\n");
  check_order("a.adoc", "== A\n", tool, "== A\n\n== R&D\n\nb\n\n=== Sub\n\nc\n");
  check_order("a.typ", "= A\n", tool, "= A\n\n= R&D\n\nb\n\n== Sub\n\nc\n");
  check_order("a.org", "* A\n", tool, "* A\n\n* R&D\n\nb\n\n** Sub\n\nc\n");
}

TEST(DocumentTools, TheEndOfADocumentIsAboveItsBackMatter) {
  const std::string back = "\n\\bibliography{b}\n\\end{document}\n";
  check_order("a.tex", "\\section{A}\na\n" + back, order(Do::Add, "B"), "\\section{A}\na\n\n\\section{B}\n" + back);
  check_order("a.tex", "\\section{A}\n\n\\section{B}\n" + back, order(Do::Move, "A"),
              "\\section{B}\n\n\\section{A}\n" + back);
  check_order("a.tex", "\\section{A}\n\n\\section{B}\n" + back, order(Do::Delete, "## B"), "\\section{A}\n" + back);
  check_order("a.rst", "A\n====\n\nB\n====\n\n.. _x: y\n", order(Do::Delete, "B"), "A\n====\n\n.. _x: y\n");
}

TEST(DocumentTools, AppendJoinsAListOrATableAndStaysAboveARule) {
  check_order("a.tex", "\\section{A}\n\\begin{itemize}\n  \\item a\n\\end{itemize}\n", order(Do::Append, "A", "- b"),
              "\\section{A}\n\\begin{itemize}\n  \\item a\n  \\item b\n\\end{itemize}\n");
  check_order("a.adoc", "== A\n\n* a\n", order(Do::Append, "A", "- b"), "== A\n\n* a\n* b\n");
  check_order("a.adoc", "== A\n\n|===\n| a\n|===\n", order(Do::Append, "A", "| b"), "== A\n\n|===\n| a\n| b\n|===\n");
  check_order("a.org", "* A\n- a\n** B\n", order(Do::Append, "A", "* B2"), "* A\n- a\n\n* B2\n\n** B\n");
  check_order("a.typ", "= A\n- a\n", order(Do::Append, "A", "- b"), "= A\n- a\n- b\n");
  check_order("a.rst", "A\n====\n\na\n\n----\n\nB\n====\n", order(Do::Append, "A", "b"),
              "A\n====\n\na\n\nb\n\n----\n\nB\n====\n");
}

TEST(DocumentTools, RenameKeepsAllButTheTitle) {
  const SectionTool tool = order(Do::Rename, "A", "Longer one");
  check_order("a.tex", "\\section*{A}\\label{a} % c\n", tool, "\\section*{Longer one}\\label{a} % c\n");
  check_order("a.tex", "\\paragraph{A} text\n", tool, "\\paragraph{Longer one} text\n");
  check_order("a.rst", "===\n A\n===\n", tool, "============\n Longer one\n============\n");
  check_order("a.adoc", "[[a]]\n== A ==\n", tool, "[[a]]\n== Longer one ==\n");
  check_order("a.typ", "== A <a>\n", tool, "== Longer one <a>\n");
  check_order("a.org", "* TODO A :x:\n", tool, "* TODO Longer one :x:\n");
  check_order("a.org", "* TODO A :x:\n", order(Do::Rename, "A", "* DONE A"), "* DONE A :x:\n");
}

TEST(DocumentTools, TextOnAHeadingsLineIsNotTakenAlong) {
  check_order("a.tex", "\\section{A}\nlast words \\section{B}\nb\n", order(Do::Delete, "B"), "malformed");
}

struct Dialect {
  std::string_view file;
  std::vector<std::string> headings;  ///< By level, with "@" for the title.
  std::vector<std::string> blocks;
  std::vector<std::string> scraps;
};

const Dialect& any_dialect() {
  static const std::vector<Dialect> kDialects = {
      {"a.tex",
       {"\\section{@}\n\\label{@}", "%%%\n\\subsection*{@}", "\\paragraph{@} Runs in."},
       {"Té $x$ \\cite{a}. % b", "\\begin{itemize}\n\\item a\n% b\n\\item c\n\\end{itemize}", "% note", "\\newpage",
        "\\begin{verbatim}\n# a\n\\section{No}\n\\end{verbatim}", "\\[\nx\n\\]"},
       {"\\section{a}",
        "\\subsection{",
        "{",
        "}",
        "$",
        "\\[",
        "\\]",
        "%",
        "\\",
        "\\item",
        "\\begin{itemize}",
        "\\end{itemize}",
        "\\begin{document}",
        "\\end{document}",
        "\\documentclass{a}",
        "\\verb|",
        "\\appendix",
        "\\begin{comment}",
        "\\end{comment}",
        "\\footnote{",
        "\\def\\a",
        "\\iffalse",
        "\\fi",
        "\\label{a}",
        "[",
        "]"}},
      {"a.rst",
       {"======\n@\n======", ".. _@:\n\n@\n--------", "@\n~~~~"},
       {"Té ``x`` [1]_.", "- a\n\n  b\n- c", ".. note", "Code::\n\n  # a\n  b", ".. note:: Hot.", ".. _a: b", "#. a"},
       {"a\n====\n", "====", "--",   "- ",    ".. ",     ".. _a:", ".. note::", "::", "``",        "`",  "*",
        "_",         "  ",   ":a: ", "== ==", ".. [1] ", "+-+",    ">>> ",      "|",  ".. code::", "1. "}},
      {"a.adoc",
       {"== @", "[[@]]\n=== @", "==== @ ===="},
       {"Té `x` <<a>>.", "* a\n** b\n+\nc", "// note", "[source]\n----\n# a\n== No\n----",
        "====\na\n====", "|===\n| a\n|==="},
       {"== a\n", "= ",   "----",       "====",      "////", "//", "* ", "+", "[a]",     "[[a]]", ".a",
        ":a: ",   "a:: ", "ifdef::a[]", "endif::[]", "|===", "--", "`",  "_", "[quote]", "<<"}},
      {"a.typ",
       {"= @ <@>", "== @\n<@>", "=== @ // c"},
       {"Té $x$ @a.", "- a\n  - b", "// note", "```\n# a\n= No\n```", "#figure(\n  [a],\n)", "#pagebreak()"},
       {"= a\n",     "== ", "#a",     "#let ", "#if ",
        "[",         "]",   "(",      ")",     "{",
        "}",         "$",   "*",      "_",     "`",
        "```",       "//",  "/*",     "*/",    "\"",
        "- ",        "<a>", "@a",     "\\",    "#bibliography(",
        "#context ", "#",   "http://"}},
      {"a.org",
       {"* TODO @ :a:", "** @\n:PROPERTIES:\n:ID: @\n:END:", "*** @"},
       {"Té =x= [fn:1].", "- a\n  - b", "# note", "#+begin_src sh\n# a\n#+end_src", "| a |",
        "#+begin_quote\na\n#+end_quote"},
       {"* a\n",       "** ",       "- ",      "# ",           "#+begin_src", "#+end_src", "#+begin_quote",
        "#+end_quote", "#+name: a", "[fn:1] ", ":PROPERTIES:", ":END:",       "| ",        ": ",
        "=",           "/",         "[[",      "]]",           "\\begin{a}",  "\\end{a}",  "  "}}};
  return kDialects[any_below(kDialects.size())];
}

std::string any_document(const Dialect& dialect) {
  std::string text;
  for (std::size_t count = any_below(6) + 1, level = 0; count > 0; --count) {
    text += replace_all(dialect.headings[level], "@", "T" + std::to_string(count)) + "\n\n";
    for (std::size_t left = any_below(4); left > 0; --left)
      text += dialect.blocks[any_below(dialect.blocks.size())] + "\n\n";
    level = any_below(std::min(level + 2, dialect.headings.size()));
  }
  text.resize(text.size() - any_below(3));
  return any_below(2) == 0 ? text : replace_all(text, "\n", "\r\n");
}

RC_GTEST_PROP(DocumentTools, WritingBackWhatWasReadChangesNothing, ()) {
  for (int round = 0; round < 5; ++round) {
    const Dialect& dialect = any_dialect();
    const std::string text = any_document(dialect);
    for (const outline::Outline outline(dialect.file, text); const outline::Block& section : outline.blocks()) {
      if (section.kind != outline::BlockKind::Section) continue;
      const std::string whole = replace_all(section.span.in(text), "\r\n", "\n");
      const std::string body = replace_all(Span{section.head.end, section.span.end}.in(text), "\r\n", "\n");
      RC_ASSERT(after_order(dialect.file, text, order(Do::Replace, section.title, body)) == text);
      RC_ASSERT(after_order(dialect.file, text, order(Do::Replace, section.id, whole)) == text);
      RC_ASSERT(after_order(dialect.file, text,
                            order(Do::Rename, section.header, std::string(section.head.in(text)))) == text);
    }
  }
}

RC_GTEST_PROP(DocumentTools, ExcerptsGiveWhatTheWholeTextDoes, ()) {
  const Dialect& dialect = any_dialect();
  std::mt19937 random(any_below(1'000'000));
  const std::string difference =
      excerpts_differ(outline::language_of(dialect.file), dialect.headings, dialect.blocks, dialect.scraps, random);
  if (!difference.empty()) RC_FAIL(difference);
}

RC_GTEST_PROP(DocumentTools, AnyTextKeepsTheRules, ()) {
  for (int round = 0; round < 20; ++round) {
    const Dialect& dialect = any_dialect();
    constexpr std::array<std::string_view, 6> kCommon = {"\n", "\n", "\n\n", "\r\n", " ", "é"};
    std::string text;
    for (std::size_t left = any_below(30); left > 0; --left) {
      text += any_below(2) == 0 ? kCommon[any_below(kCommon.size())] : dialect.scraps[any_below(dialect.scraps.size())];
    }
    const std::string rule(broken_document_rule(outline::language_of(dialect.file), text));
    if (!rule.empty()) RC_FAIL(rule + ", in " + std::string(dialect.file) + ": " + testing::PrintToString(text));
  }
}

}  // namespace
}  // namespace stet::patch
