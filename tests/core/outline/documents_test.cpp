// LaTeX, reStructuredText, AsciiDoc, Typst and Org: their blocks, their prose and their syntax check.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/documents/format.h"
#include "core/outline/outline.h"
#include "core/outline/syntax.h"
#include "support/marked.h"

namespace stet::outline {
namespace {

/// "1:Firing 3-5" for each section. Also with CRLF, and without the final line break.
void check_headings(std::string_view file, const std::string& text, std::string_view wanted) {
  for (const std::string& saved : {text, replace_all(text, "\n", "\r\n"), std::string(trim_end(text))}) {
    std::vector<std::string> entries;
    for (const Outline outline(file, saved); const Block& block : outline.blocks()) {
      if (block.kind != BlockKind::Section) continue;
      entries.push_back(fmt::format("{}:{} {}-{}", block.level, block.title, block.lines.first, block.lines.last));
    }
    EXPECT_EQ(join(entries, ", "), wanted) << saved;
  }
}

/// The words that Gadfly reads, with "|" between blocks.
std::string words_read(std::string_view file, std::string_view text) {
  std::vector<std::string> blocks;
  for (const ProseBlock& block : language_of(file).traits.document->prose(text).blocks) {
    std::vector<std::string> runs;
    for (const ProseRun& run : block.runs) {
      if (run.kind != ProseRun::Kind::Opaque) runs.emplace_back(run.span.in(text));
    }
    blocks.push_back(join(runs, " "));
  }
  return join(blocks, "|");
}

/// What the check says when the marked span becomes `text`.
std::string markup_verdict(std::string_view file, std::string_view marked, std::string text = {}) {
  const Marked before(marked);
  const auto problem = check_syntax(language_of(file), before.text, ChangeSet({before.spans.at(0), std::move(text)}));
  return problem ? problem->message : "fine";
}

TEST(Latex, SectionsEndAboveTheBackMatter) {
  check_headings("a.tex",
                 "\\documentclass{book}\n\\newcommand{\\s}{\\section{No}}\n\\begin{document}\n\\chapter*{Kiln}\n"
                 "\\section[F]{Firing\n  times}\\label{f}\nHot.\n\\paragraph{Cones} They bend.\n\n\\newpage\n"
                 "\\bibliography{b}\n\\end{document}\n",
                 "1:Kiln 4-8, 2:Firing times 5-8, 5:Cones 8-8");
  check_headings("a.tex", "\\section{A}\na\n\\appendix\\section{B}\nb\n", "1:A 1-2, 1:B 3-4");
}

TEST(Latex, HiddenHeadingsDoNotCount) {
  check_headings("a.tex", "\\section{No}\n\\begin{document}\n\\section{A}\n", "1:A 3-3");
  check_headings("a.tex",
                 "\\section{A}\n% \\section{No}\n\\begin{verbatim}\n\\section{No}\n\\end{verbatim}\n\\iffalse\n"
                 "\\section{No}\n\\fi\n\\verb|\\section{No}|\n",
                 "1:A 1-9");
}

TEST(Latex, AHeadingOwnsItsBanner) {
  check_headings("a.tex", "% Licence\n\\section{A}\na\n% about a\n\\section{B}\nb\n\n%%%%\n\\section{C}\n",
                 "1:A 2-4, 1:B 5-6, 1:C 8-9");
}

TEST(RestructuredText, UnderlinesRankByFirstUse) {
  check_headings("a.rst", "====\nKiln\n====\n\nA\n~~~~\n\n.. _b:\n\n窯\n==\n\n::\n\n  No\n  ==\n\nC\n~\n\n.. _x: y\n",
                 "1:Kiln 1-19, 2:A 5-16, 3:窯 8-16, 2:C 18-19");
}

TEST(AsciiDoc, TitlesOwnTheirAttributes) {
  check_headings(
      "a.adoc",
      "= Kiln\n:toc:\n\n[[a]]\n== A\n\n----\n== No\n----\n\n[discrete]\n== No\n\nOld\n---\n\n////\n== No\n////\n",
      "1:Kiln 1-19, 2:A 4-12, 2:Old 14-19");
}

TEST(Typst, HeadingsInCodeAndCommentsDoNotCount) {
  check_headings(
      "a.typ",
      "#let f() = [\n= No\n]\n= A <a>\n```\n= No\n```\n/*\n= No\n*/\n$\n= 1\n$\n== B // b\n#bibliography(\"b\")\n",
      "1:A 4-14, 2:B 14-14");
}

TEST(Org, KeywordsAndTagsAreNoPartOfATitle) {
  check_headings("a.org", "#+TODO: WAIT | DONE\n* WAIT [#A] Fire :hot:\n*bold*\n** Glaze\n* DONE Cool\n",
                 "1:Fire 2-4, 2:Glaze 4-4, 1:Cool 5-5");
}

TEST(Documents, AHeadingIsFoundByItsVisibleWords) {
  for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.tex", "\\section{The \\texttt{kiln}~\\& \\emph{us}}\n"},
           {"a.rst", "The :mod:`kiln` & `us <http://a.example>`_\n==========================================\n"},
           {"a.adoc", "== The `kiln` & https://a.example[us]\n"},
           {"a.typ", "= The #smallcaps[kiln] & _us_ <a>\n"},
           {"a.org", "* The =kiln= & [[http://a.example][us]] [1/2]\n"}}) {
    EXPECT_EQ(blocks_named(Outline(file, text), "the kiln & us").size(), 1U) << text;
  }
}

TEST(Documents, ProseLeavesOutCommentsCodeMathsAndCitations) {
  EXPECT_EQ(words_read("a.tex",
                       "\\section{Kiln}\nHeat $x$ and \\verb|y| \\emph{well}~\\cite[p.~2]{z} now % no\n\n"
                       "\\begin{equation}\nno\n\\end{equation}\n"),
            "Kiln|Heat and well now");
  EXPECT_EQ(words_read("a.rst",
                       "Kiln\n====\n\nHeat :math:`x` and ``y`` *well* [Z]_ now\n\n.. no\n\n.. code:: c\n\n   no\n\n"
                       ".. note:: Hot\n"),
            "Kiln|Heat and well now|Hot");
  EXPECT_EQ(words_read("a.adoc", "== Kiln\n\n// no\nHeat stem:[x] and `y` _well_ cite:[z] now\n\n----\nno\n----\n"),
            "Kiln|Heat and well now");
  EXPECT_EQ(words_read("a.typ", "#set text(lang: \"no\")\n= Kiln\nHeat $x$ and `y` _well_ @z now // no\n"),
            "Kiln|Heat and well now");
  EXPECT_EQ(
      words_read("a.org", "* TODO Kiln\n# no\nHeat $x$ and =y= /well/ [cite:@z] now\n#+begin_src c\nno\n#+end_src\n"),
      "Kiln|Heat and well now");
}

TEST(Documents, WhatIsLeftOpenIsASyntaxError) {
  EXPECT_EQ(markup_verdict("a.tex", "\\emph{a⟦}⟧ b\n"), "\"{\" is never closed");
  EXPECT_EQ(markup_verdict("a.tex", "\\begin{quote}\na\n⟦\\end{quote}\n⟧"), "\"\\begin{quote}\" is never closed");
  EXPECT_EQ(markup_verdict("a.tex", "⟦\\begin{quote}\n⟧a\n\\end{quote}\n"), "\"\\end{quote}\" closes nothing");
  EXPECT_EQ(markup_verdict("a.tex", "It costs ⟦five⟧.\n", "$5"), "\"$\" is never closed");
  EXPECT_EQ(markup_verdict("a.tex", "\\emph{⟦half⟧ of it}\n", "50%"), "\"{\" is never closed");
  EXPECT_EQ(markup_verdict("a.typ", "#box[a⟦]⟧\n"), "\"[\" is never closed");
  EXPECT_EQ(markup_verdict("a.adoc", "----\na\n⟦----\n⟧"), "\"----\" is never closed");
  EXPECT_EQ(markup_verdict("a.org", "#+begin_src c\na\n⟦#+end_src\n⟧* B\n"), "\"#+begin_src\" is never closed");
  EXPECT_EQ(markup_verdict("a.rst", "Run ``make⟦``⟧ now.\n"), "\"``\" is never closed");
  EXPECT_EQ(markup_verdict("a.rst", "⟦Kiln⟧\n====\n", "The kiln"), "an underline is shorter than its title");
}

TEST(Documents, OldFaultsAndEscapedSignsAreNone) {
  EXPECT_EQ(markup_verdict("a.tex", "⟦a⟧ {b\n", "longer"), "fine");
  EXPECT_EQ(markup_verdict("a.tex", "⟦a⟧\n", "\\{ \\$ \\verb|{| \\url{a%b} % {"), "fine");
  EXPECT_EQ(markup_verdict("a.typ", "⟦a⟧\n", "\\[ \\$ `[` snake_case // ["), "fine");
}

TEST(Documents, ALabelThatIsReferredToMustStay) {
  const std::string gone = "the label \"a\" is gone, but is still referred to";
  EXPECT_EQ(markup_verdict("a.tex", "⟦\\label{a}⟧ \\cref{b,a}\n"), gone);
  EXPECT_EQ(markup_verdict("a.rst", "⟦.. _a:\n\n⟧See :ref:`it <a>`.\n"), gone);
  EXPECT_EQ(markup_verdict("a.adoc", "⟦[[a]]\n⟧== B\n\nSee <<a,it>>.\n"), gone);
  EXPECT_EQ(markup_verdict("a.typ", "= B⟦ <a>⟧\nSee @a.\n"), gone);
  EXPECT_EQ(markup_verdict("a.org", "⟦#+NAME: a\n⟧| 1 |\n\nSee [[a]].\n"), gone);
  EXPECT_EQ(markup_verdict("a.tex", "⟦\\label{a}⟧ % \\ref{a}\n"), "fine");
  EXPECT_EQ(markup_verdict("a.tex", "⟦\\label{a} \\ref{a}⟧ \\ref{elsewhere}\n"), "fine");
}

}  // namespace
}  // namespace stet::outline
