#include "core/anchor/line_match.h"

#include <gtest/gtest.h>

#include <array>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "support/marked.h"

namespace stet::anchor {
namespace {

/// A line that starts with "-" is one to be removed; the rest are context.
std::vector<WantedLine> wanted_lines(std::string_view text) {
  std::vector<WantedLine> wanted;
  for (const auto line : split_lines(text)) {
    wanted.push_back({line.substr(line.starts_with('-') ? 1 : 0), !line.starts_with('-')});
  }
  return wanted;
}

void check_fits(std::string_view wanted, Strictness level, std::string_view marked) {
  SCOPED_TRACE(marked);
  const Marked doc(marked);
  const auto spans_at = [&](Strictness strictness) {
    std::vector<Span> spans;
    for (const LineFit& fit : find_lines(doc.text, wanted_lines(wanted), strictness)) spans.push_back(fit.span);
    return spans;
  };
  EXPECT_EQ(spans_at(level), doc.spans);
  for (int stricter = 0; stricter < static_cast<int>(level); ++stricter) {
    EXPECT_TRUE(spans_at(static_cast<Strictness>(stricter)).empty()) << stricter;
  }
}

TEST(LineMatch, EachLevelForgivesMore) {
  check_fits("a\n  b\n", Strictness::Exact, "  a\n    b\n⟦a\r\n  b\r\n⟧");
  check_fits("a\nb\n", Strictness::Exact, "⟦a\nb\n⟧x\n⟦a\nb⟧");
  check_fits("a\nb", Strictness::TrailingSpace, " a\n b\n⟦a \nb\t\n⟧");
  check_fits("if x:\n  y", Strictness::Indentation, "⟦\tif x:\n\t\ty\n⟧");
  check_fits("say \"it's\" -- now", Strictness::Typography, "x\n⟦say  “it’s” — now\n⟧");
  check_fits("café ofﬁce", Strictness::Typography, "⟦cafe\u0301 of\u200Bfice\n⟧");
  check_fits("one\ntwo\n\nthree", Strictness::BlankLines, "\n⟦one\n\ntwo\nthree\n⟧\n");
  check_fits("the longest lnie here\n-b", Strictness::Slips, "⟦the longest line here\nb\n⟧");
}

TEST(LineMatch, ForgivesNoChangeOfWordOrValue) {
  check_fits("value = 1", Strictness::Slips, "value = 10\nmy value = 1\n");
  check_fits("context\n-remvoed", Strictness::Slips, "context\nremoved\n");
  check_fits("limit 1000\n-b", Strictness::Slips, "limit 100\nb\n");
  check_fits("take note\n-b", Strictness::Slips, "take not\nb\n");
  check_fits("only lnie", Strictness::Slips, "only line\n");
  check_fits("a b", Strictness::Slips, "ab\n");
  check_fits("a\nb", Strictness::Slips, "a");
}

TEST(LineMatch, FindsASlipAroundEachCopyOfAChangedLine) {
  const std::string fit = "⟦the longest line here\n\n\n\n\n\nb\n\n\n\n\n\nend\n⟧";
  std::string strays;
  for (int count = 0; count < 12; ++count, strays += "b\nx\ny\nz\n") {
    check_fits("the longest lnie here\n-b\nend", Strictness::Slips, join(std::array{fit, fit}, strays));
    check_fits("the longest lnie here\n-b\nend", Strictness::Slips, join(std::array{strays, strays}, fit));
  }
}

TEST(LineMatch, PairsEachWantedLineWithItsOwn) {
  const Marked doc("⟦one\n⟧\n⟦two\n⟧⟦⟧⟦three⟧");
  EXPECT_EQ(find_lines(doc.text, wanted_lines("one\ntwo\n\nthree"), Strictness::BlankLines).at(0).lines, doc.spans);
}

void check_miss(std::string_view wanted, std::string_view marked, std::size_t index, std::string_view line) {
  const Marked doc(marked);
  const auto miss = nearest_miss(doc.text, wanted_lines(wanted));
  ASSERT_TRUE(miss) << marked;
  EXPECT_EQ(miss->span, doc.spans.at(0));
  EXPECT_EQ(miss->wanted_index, index);
  EXPECT_EQ(miss->line.in(doc.text), line);
}

TEST(NearestMiss, ShowsTheFirstDifference) {
  check_miss("open()\nretries = 3\nclose()", "retries = 9\n\n⟦open()\nretries = 5\nclose()\n⟧", 1, "retries = 5\n");
  check_miss("open()\nread()\nclose()", "x\n⟦open()\nread()\nlog()\nclose()\n⟧y\n", 2, "log()\n");
  check_miss("open()\ninvented()\nclose()", "x\n⟦open()\nclose()\n⟧y\n", 1, "close()\n");
  check_miss("const timeout = 30;", "let a;\n⟦const timeout = 45;\n⟧", 0, "const timeout = 45;\n");
  EXPECT_FALSE(nearest_miss("nothing alike\n", wanted_lines("int main() {")));
}

}  // namespace
}  // namespace stet::anchor
