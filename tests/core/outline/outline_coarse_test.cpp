#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/named_blocks.h"
#include "core/outline/outline.h"
#include "core/outline/skimming.h"

namespace stet::outline {
namespace {

std::string after_skimming(std::string_view name, std::string_view text, std::size_t small_size) {
  return skim(language_of(name), text, small_size).omissions.apply(text);
}

TEST(Skimming, OmitsSmallBodiesAndTheMiddlesOfComments) {
  const std::string_view script =
      "/**\n * A.\n */\nclass A {\n  f() {\n    a(`\n}`);\n  }\n  g() {\n    b();\n  }\n}\n";
  EXPECT_EQ(after_skimming("a.js", script, 40), "/**\n */\nclass A {\n  f() {\n  }\n  g() {\n  }\n}\n");
  EXPECT_EQ(after_skimming("a.js", script, 400), "/**\n */\nclass A {\n}\n");
  EXPECT_EQ(after_skimming("a.py", "def f(a,\n      b):  # c\n  x = '''\nq\n'''\nf()\n", 400),
            "def f(a,\n      b):  # c\n  pass\nf()\n");
  EXPECT_EQ(after_skimming("a.c", "int f() {\n  a();\n}\n", 400), "int f() {\n  a();\n}\n");
}

std::string blocks_outside_small_ones(const Outline& outline, std::size_t small_size) {
  std::string listing;
  for (const Block& b : outline.blocks()) {
    if (b.parent && outline.parent_of(b)->span.size() <= small_size) continue;
    listing += fmt::format("{} {} {}-{} {}-{} {}-{} {} {}\n", b.name, b.header, b.span.begin, b.span.end, b.lines.first,
                           b.lines.last, b.head.begin, b.head.end, b.head_line, b.own_begin);
  }
  return listing;
}

/// Each line of "%" in one of `forms` holds more of them, indented.
std::string indented_code(const std::vector<std::string>& forms, int depth, std::mt19937& random) {
  std::string text;
  for (std::size_t left = 1 + random() % 3; left > 0; --left) text += forms[depth == 0 ? 0 : random() % forms.size()];
  if (!text.contains('%')) return text;
  const std::string inside = indented_code(forms, depth - 1, random);
  return replace_all(text, "%", "  " + replace_all(trim_end(inside), "\n", "\n  "));
}

std::string names_among(const std::vector<Block>& blocks) {
  std::string listing;
  for (const Block& b : blocks) {
    if (!b.name.empty()) listing += fmt::format("{} in {}\n", b.id, b.parent ? blocks[*b.parent].header : "");
  }
  return listing;
}

void check_coarse_outlines(std::string_view name, const std::vector<std::string>& forms) {
  const Language& language = language_of(name);
  std::mt19937 random(1);
  int coarser = 0;
  for (int round = 0; round < 200; ++round) {
    std::string text = indented_code(forms, 3, random);
    if (round % 5 == 0) text.insert(text.find('\n', random() % text.size()), " }");
    if (round % 4 == 0) text = replace_all(trim_end(text), "\n", "\r\n");
    const std::size_t small_size = 50 + random() % 400;
    const Outline coarse = Outline::coarse(language, text, small_size);
    const Outline whole(language, text);
    ASSERT_EQ(blocks_outside_small_ones(coarse, small_size), blocks_outside_small_ones(whole, small_size)) << text;
    ASSERT_EQ(names_among(named_blocks(language, text)), names_among(whole.blocks())) << text;
    coarser += coarse.blocks().size() < whole.blocks().size() ? 1 : 0;
  }
  EXPECT_GT(coarser, 50);
}

TEST(CoarseOutline, HasAllButTheInsidesOfSmallBlocksInJavaScript) {
  check_coarse_outlines("a.js", {"a(/[{}]/, '{'); // {\n", "/**\n * A.\n */\nfunction f() {\n%\n}\n\n",
                                 "if (a) {\n%\n} else {\n%\n}\n", "x = {\n  m() {\n%\n  },\n};\n",
                                 "s = `\nb {\n  c\n}\n`;\n", "a\n  .b(() => {\n%\n  });\n", "// Apart.\n\n"});
}

TEST(CoarseOutline, NamesAMemberByItsWholeKey) {
  const std::string text = "class A {\n  [f(() => {\n    " + std::string(200, 'a') + ";\n  })]() {}\n}\n";
  const Language& language = language_of("a.js");
  EXPECT_EQ(names_among(Outline::coarse(language, text, text.size() - 5).blocks()),
            names_among(Outline(language, text).blocks()));
}

TEST(CoarseOutline, HasAllButTheInsidesOfSmallBlocksInPython) {
  check_coarse_outlines("a.py", {"a(':')  # b:\n", "# A.\n@d\ndef f(\n  a,\n):\n%\n\n", "if a:\n%\nelse:\n%\n",
                                 "class A:\n  '''B.\n\n  C:\n    d\n  '''\n%\n  # Last.\n", "x = {\n  'a':\n    1}\n"});
}

}  // namespace
}  // namespace stet::outline
