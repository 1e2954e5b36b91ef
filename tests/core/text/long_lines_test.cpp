#include "core/text/long_lines.h"

#include <gtest/gtest.h>

#include <random>

#include "core/base/utf8.h"

namespace stet {
namespace {

std::string diff_of_lines(const std::string& lines) {
  return "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n" + lines;
}

TEST(LongLines, ShowTheChangeInsideOneLongWord) {
  const std::string far(5000, 'x');
  const std::string near(60, 'x');
  const auto shown = [&](const std::string& middle) {
    return "[… 4940 bytes …]" + near + middle + near + "[… 4940 bytes …]\r\n";
  };
  const std::string note = "\\ No newline at end of file\n";
  EXPECT_EQ(
      with_long_lines_abridged(diff_of_lines("-" + far + "3" + far + "\r\n" + note + "+" + far + "45" + far + "\r\n")),
      diff_of_lines("-" + shown("3") + note + "+" + shown("45")));
}

TEST(LongLines, OfContextShowTheirStart) {
  EXPECT_EQ(with_long_lines_abridged(diff_of_lines(" " + std::string(3059, 'x') + "\n-a\n+b\n")),
            diff_of_lines(" " + std::string(59, 'x') + "[… 3000 bytes …]\n-a\n+b\n"));
}

TEST(LongLines, ThatAreNewOrGoneOrNotSoLongStayWhole) {
  const std::string paragraph(1500, 'x');
  for (const std::string& lines : {"+" + std::string(9000, 'x') + "\n", "-" + std::string(9000, 'x') + "\n",
                                   "-" + paragraph + " a\n+" + paragraph + " b\n"}) {
    EXPECT_EQ(with_long_lines_abridged(diff_of_lines(lines)), diff_of_lines(lines));
  }
}

TEST(LongLines, NeverHideAChangeOrSplitACharacter) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    std::string before = "-";
    std::string after = "+";
    std::vector<std::string> changes;
    for (int word = 0; word < 2000; ++word) {
      const std::string text = "字é" + std::to_string(random() % 5000) + " ";
      const bool changed = random() % 500 == 0;
      if (changed) changes.push_back("new" + std::to_string(word) + "!");
      before += text;
      after += changed ? changes.back() + " " : text;
    }
    const std::string shown = with_long_lines_abridged(diff_of_lines(before + "\n" + after + "\n"));
    EXPECT_TRUE(is_valid_utf8(shown));
    EXPECT_LT(shown.size(), 300 + 500 * changes.size());
    for (const std::string& change : changes) EXPECT_TRUE(shown.contains(change)) << change;
  }
}

}  // namespace
}  // namespace stet
